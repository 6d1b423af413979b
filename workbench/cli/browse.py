"""`tui`, and the commands that do what its pages do: `browse`, `show` and `label`."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Option, Typer

from workbench.cli import options as o
from workbench.cli.session import opened, say, session, show, show_json

if TYPE_CHECKING:
    from store.database import Store
    from store.records import Json, Parse, Span
    from workbench.pipeline.browsing import Answer

_BATCH = 1000


def register(app: Typer) -> None:
    """Add this module's commands."""
    app.command()(tui)
    app.command()(browse)
    app.command("show")(show_one)
    app.command()(label)


def tui(
    corpus: Annotated[str | None, Option(metavar="NAME", help="The corpus to open.")] = None,
    model: o.ModelName = None,
) -> None:
    """Open the workbench: browse, explain, compare, label and report. Press ? there for help."""
    from workbench.tui.app import Workbench

    app = Workbench(session.store, corpus=corpus, model=model)
    app.run()
    app.finish_writing()
    # A thread that is still loading a model or searching cannot be stopped, and holds nothing.
    sys.stdout.flush()
    os._exit(app.return_code or 0)


def browse(
    corpus: o.CorpusName,
    search: Annotated[
        str, Option(metavar="WORDS", help='Words or "phrases" that the text must have.')
    ] = "",
    errors: Annotated[
        bool, Option("--errors", help="Only pairs whose prediction differs from their label.")
    ] = False,
    uncertain: Annotated[
        bool, Option("--uncertain", help="Only pairs with a probability from 0.25 to 0.75.")
    ] = False,
    unreviewed: Annotated[
        bool, Option("--unreviewed", help="Only pairs that you have not labelled.")
    ] = False,
    entity: Annotated[str | None, Option(metavar="NAME", help="Only this product.")] = None,
    predicate: Annotated[
        str | None, Option("--type", metavar="TYPE", help="Only this predicate type.")
    ] = None,
    containing: Annotated[
        str | None, Option(metavar="FRAGMENT", help="Only pairs with a fragment from `explain`.")
    ] = None,
    view: Annotated[
        str | None, Option(metavar="V", help="The fragment's view.  [default: any]")
    ] = None,
    sort: Annotated[
        Literal["input", "highest", "lowest", "uncertain"],
        Option(help="As read, by score, or the least certain first."),
    ] = "input",
    limit: Annotated[int, Option(min=0, metavar="N", help="Rows to list; 0 for all.")] = 50,
    model: o.ModelName = None,
    as_json: o.AsJson = False,
) -> None:
    """List a corpus's pairs and sentences, with their labels and stored predictions."""
    from store.browse import Query, has_unpredicted, list_places, load_rows
    from store.corpora import get_corpus
    from store.structure_labels import PREDICATE_TYPES
    from workbench.display.findings import sentence_text
    from workbench.display.marking import row_cells
    from workbench.display.text import table
    from workbench.pipeline.browsing import pairs_with_fragment, row_json
    from workbench.pipeline.model_files import find_model
    from workbench.pipeline.pipeline import Pipeline

    if predicate and predicate not in PREDICATE_TYPES:
        raise BadParameter(f"Choose --type from: {', '.join(PREDICATE_TYPES)}.")
    if view and not containing:
        raise BadParameter("--view goes with --containing.")
    with opened() as store:
        target, tag, among = get_corpus(store, corpus), find_model(store, model), None
        keys = Pipeline(tag).keys
        if containing:
            from workbench.pipeline.models import load_model

            among = pairs_with_fragment(store, target, load_model(store, model), containing, view)
        query = Query(
            search=search,
            errors=errors,
            uncertain=uncertain,
            unreviewed=unreviewed,
            entity=entity,
            predicate=predicate,
            order=sort,
            among=among,
        )
        places = list_places(store, target, keys, query)
        shown = places[: limit or None]
        for start in range(0, len(shown), _BATCH):
            rows = load_rows(store, shown[start : start + _BATCH], keys).values()
            if as_json:
                for row in rows:
                    show_json(row_json(row))
            else:
                cells = (
                    (r.id, *row_cells(r), sentence_text(r.sentence, r.pair)[:700]) for r in rows
                )
                show(table(None, ["id", "label", "model", "score", "text"], cells))
        if len(shown) < len(places) or not places:
            say(f"{len(shown):,} of {len(places):,} rows." if places else "Nothing matches.")
        if tag.card.get("task") != "structures" and has_unpredicted(store, target, keys):
            say(f"{tag.name} has not scored every pair. `cmpwb predict --corpus` does that.")


def show_one(
    wanted: Annotated[
        str, Argument(metavar="ID", help="A pair's id, a claim's id or a sentence's number.")
    ],
    model: o.ModelName = None,
    as_json: o.AsJson = False,
) -> None:
    """Show a sentence's trees, and its structures with their candidates and constraints."""
    from rich.padding import Padding
    from rich.text import Text

    from store.encoding import structure_json
    from workbench.display import marking
    from workbench.display.text import inert
    from workbench.display.trees import draw_parse, draw_tree
    from workbench.pipeline import browsing as stage
    from workbench.pipeline.models import load_model

    with opened() as store:
        chosen = load_model(store, model)
        subject = stage.find_subject(store, wanted, chosen.file)
        parse = stage.with_parse(store, subject, chosen.parser)
    sentence, pair, *_ = subject
    inspected = [] if sentence.trees else stage.inspect_structures(sentence, parse, chosen)
    found = chosen.find_structures(sentence, parse)
    tree = pair and stage.paper_tree(sentence, parse, pair, found)
    if as_json:
        structures = [{**structure_json(s), "model": seen.json()} for s, seen in inspected]
        show_json(
            {
                "id": subject.id,
                "text": sentence.text,
                "pairs": [subject.id]
                if subject.claim
                else [sentence.pair_id(p) for p in sentence.pairs],
                "parse": [word._asdict() for word in parse],
                "pair_tree": tree and str(tree),
                "structures": structures,
            }
        )
        return
    show(marking.headline(sentence, pair, None))
    if parse:
        show("", Text("Dependency tree", "bold"), draw_parse(parse))
    if tree:
        show("", Text(f"Pair tree of {subject.id}", "bold"), draw_tree(tree))
    for structure, inspection in inspected:
        show("", marking.marked_structure(sentence.text, structure))
        lines = (
            *([Text(inert(structure.logical_form), "green")] if structure.logical_form else ()),
            *marking.candidate_lines(inspection),
            *marking.decision_lines(sentence.text, inspection),
        )
        show(*(Padding.indent(line, 2) for line in lines))


def label(
    wanted: Annotated[
        str | None,
        Argument(metavar="PAIR", help="A claim's id, a pair's or a sentence's."),
    ] = None,
    accept: Annotated[
        bool, Option("--accept", help="It is a comparison; any known winner stays.")
    ] = False,
    reject: Annotated[bool, Option("--reject", help="It is no comparison.")] = False,
    winner: Annotated[
        str | None, Option(metavar="WHO", help="It is a comparison, won by a, b, none or a name.")
    ] = None,
    role: Annotated[
        str | None,
        Option(metavar="ROLE=WORD", help="Give a role to a word or START-END; ROLE= removes it."),
    ] = None,
    predicate: Annotated[
        str | None, Option(metavar="WORD", help="Whose role, if there are several predicates.")
    ] = None,
    undo: Annotated[bool, Option("--undo", help="Take back the latest correction.")] = False,
    model: o.ModelName = None,
    as_json: o.AsJson = False,
) -> None:
    """Correct a claim, a pair or a role. Corrections override the model and feed training."""
    from store.corrections import undo_correction
    from workbench.display.findings import verdict
    from workbench.pipeline.browsing import label_pair, winner_answer
    from workbench.pipeline.model_files import find_model

    if sum(map(bool, (accept, reject, winner, role, undo))) != 1 or bool(wanted) == undo:
        raise BadParameter(
            "Give a PAIR with one of --accept, --reject, --winner and --role, or --undo alone."
        )
    result: Json
    with opened() as store:
        if not wanted:
            result = {"undone": undo_correction(store)}
            words = f"Took back the correction to {result['undone']}."
        elif role:
            result, words = _correct_role(store, wanted, role, predicate, model)
        else:
            chosen = find_model(store, model)
            answer: Answer = "accept" if accept else "reject"
            answer = winner_answer(store, wanted, winner, chosen) if winner else answer
            sentence, pair, *_ = label_pair(store, wanted, answer, chosen)
            assert pair
            result = {"id": wanted, "label": pair.label, "winner": pair.winner}
            words = f"Labelled {wanted}: {verdict(sentence, pair, pair)}."
    show_json(result) if as_json else show(words)


def _correct_role(
    store: Store, wanted: str, setting: str, predicate: str | None, model: str | None
) -> tuple[Json, str]:
    from store.encoding import structure_json
    from store.structure_labels import PLAIN, ROLES
    from workbench.display.findings import structure_text
    from workbench.pipeline import browsing as stage
    from workbench.pipeline.models import load_model

    role, sign, word = setting.partition("=")
    if role not in ROLES or not sign:
        raise BadParameter(f"Write --role as ROLE=WORD. The roles are: {', '.join(ROLES)}.")
    chosen = load_model(store, model)
    subject = stage.find_subject(store, wanted, chosen.file)
    sentence, parse = subject.sentence, stage.with_parse(store, subject, chosen.parser)
    structures = stage.structures_of(sentence, parse, chosen)
    positions = [i for i, s in enumerate(structures) if s.type not in PLAIN or len(structures) == 1]
    if predicate:
        span = _word(parse, predicate)
        positions = [i for i, s in enumerate(structures) if s.predicate.overlaps(span)]
    if len(positions) != 1:
        names = ", ".join(repr(s.predicate.of(sentence.text)) for s in structures) or "none"
        raise BadParameter(f"Name one of the sentence's predicates with --predicate: {names}.")
    head = _word(parse, word) if word else None
    edited = stage.correct_role(
        store, sentence, parse, structures, position=positions[0], role=role, head=head
    )
    result = {"id": str(sentence.number), "structure": structure_json(edited)}
    return result, structure_text(sentence.text, edited).plain


def _word(parse: Parse, named: str) -> Span:
    spans = [w.span for w in parse if named in (w.text, f"{w.start}-{w.end}")]
    if not spans:
        raise BadParameter(f"The sentence has no word {named!r}. `cmpwb show` lists its words.")
    if len(spans) > 1:
        places = ", ".join(f"{span.start}-{span.end}" for span in spans)
        raise BadParameter(f"{named!r} occurs more than once. Give one of: {places}.")
    return spans[0]
