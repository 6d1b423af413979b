"""`tui`, and the commands that do what its pages do: `browse` and `show`."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Option

from cmpwb.cli import options as o
from cmpwb.cli.session import opened, say, session, show, show_json, working

if TYPE_CHECKING:
    from cmpwb.explanations.search import TreeSearch
    from cmpwb_store.database import Store
    from cmpwb_store.predictions import Keys

_BATCH = 1000
_STEP_SECONDS = 0.2


def tui(
    corpus: Annotated[str | None, Option(metavar="NAME", help="The corpus to open.")] = None,
    model: o.ModelName = None,
    blind: o.Blind = False,
) -> None:
    """Open the workbench: browse, explain, compare, label and report. Press ? there for help."""
    from cmpwb.tui.app import WorkbenchApp

    app = WorkbenchApp(session.store, corpus=corpus, model=model, blind=blind)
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
        str | None,
        Option(metavar="FRAGMENT", help="Only pairs whose tree holds this. * is any node."),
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
    from cmpwb.display.learned import search_words
    from cmpwb.models.files import find_model
    from cmpwb.pipeline.pipeline import Pipeline
    from cmpwb_store.browse import Query, has_unpredicted, list_places
    from cmpwb_store.corpora import get_corpus
    from cmpwb_store.sifting import count_compared
    from cmpwb_store.structure_labels import PREDICATE_TYPES

    if predicate and predicate not in PREDICATE_TYPES:
        raise BadParameter(f"Choose --type from: {', '.join(PREDICATE_TYPES)}.")
    if view and not containing:
        raise BadParameter("--view goes with --containing.")
    with opened() as store:
        target, tag = get_corpus(store, corpus), find_model(store, model)
        keys = Pipeline(tag).keys
        query = Query(
            search=search,
            errors=errors,
            uncertain=uncertain,
            unreviewed=unreviewed,
            entity=entity,
            predicate=predicate,
            order=sort,
        )

        def listed(ids: Sequence[str] | None) -> list[int]:
            among = None if ids is None else tuple(ids)
            return list_places(store, target, keys, replace(query, among=among))

        finder, early = None, 0
        if containing:
            from cmpwb.explanations.search import TreeSearch

            finder = TreeSearch(store, target, tag, containing, view)
            places = listed(finder.found)
            # In this order the first rows are known, and printed, before the search ends.
            enough = limit if sort == "input" and limit else math.inf
            if _search(store, finder, listed, places, enough):
                early = limit
                _show_rows(store, places[:limit], keys, finder, as_json)
                _search(store, finder, listed, places, math.inf)
        if sort != "input" or not finder:
            places = listed(finder.found if finder else None)
        shown = places[: limit or None]
        _show_rows(store, shown[early:], keys, finder, as_json)
        if len(shown) < len(places) or not places:
            say(f"{len(shown):,} of {len(places):,} rows." if places else "Nothing matches.")
        if finder and (places or finder.passed):
            say(search_words(finder, len(places), count_compared(store, places, keys.pairs)))
        if tag.card.get("task") != "structures" and has_unpredicted(store, target, keys):
            say(f"{tag.name} has not scored every pair. `cmpwb predict --corpus` does that.")


def _search(
    store: Store,
    finder: TreeSearch,
    listed: Callable[[Sequence[str]], list[int]],
    places: list[int],
    enough: float,
) -> bool:
    """Add the pairs that it finds to `places`. Says whether it stopped because they are enough."""
    with working() as workers:
        while not finder.finished and len(places) < enough:
            known = len(finder.found)
            finder.advance(store, _STEP_SECONDS, enough=known + enough)
            places += listed(finder.found[known:])
            workers.progress("Searching", finder.seen, len(finder.places))
    return not finder.finished


def _show_rows(
    store: Store, places: Sequence[int], keys: Keys, finder: TreeSearch | None, as_json: bool
) -> None:
    from cmpwb.corpora.browsing import row_json
    from cmpwb.display.marking import lit_sentence, row_cells
    from cmpwb.display.text import table
    from cmpwb_store.browse import load_rows

    for start in range(0, len(places), _BATCH):
        cells = []
        for row in load_rows(store, places[start : start + _BATCH], keys).values():
            lit = finder.light(store, row) if finder else None
            words = lit.words if lit else []
            if as_json:
                match = lit and {"view": lit.view, "words": [span._asdict() for span in words]}
                show_json(row_json(row) | ({"match": match} if finder else {}))
            else:
                text = lit_sentence(row.sentence, row.pair, words)[:700]
                cells.append((row.id, *row_cells(row), text))
        if cells:
            show(table(None, ["id", "label", "model", "score", "text"], cells))
    sys.stdout.flush()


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

    from cmpwb.corpora import browsing as stage
    from cmpwb.corrections.structure_edits import open_sheet
    from cmpwb.display import marking
    from cmpwb.display.text import inert
    from cmpwb.display.trees import draw_parse, draw_tree
    from cmpwb.models.model import load_model
    from cmpwb_store.encoding import structure_json

    with opened() as store:
        chosen = load_model(store, model)
        subject = stage.find_subject(store, wanted, chosen.file)
        parse = stage.with_parse(store, subject, chosen.parser)
        sentence, pair, *_ = subject
        inspected = []
        if not sentence.trees:
            sheet = open_sheet(store, sentence, chosen, blind=False, parse=parse)
            inspected = list(zip(sheet.structures, sheet.inspections(), strict=True))
    found = chosen.find_structures(sentence, parse)
    tree = pair and stage.paper_tree(sentence, parse, pair, found)
    if as_json:
        structures = [{**structure_json(s), "model": seen.json()} for s, seen in inspected]
        pairs = [sentence.pair_id(each) for each in sentence.pairs]
        show_json(
            {
                "id": subject.id,
                "text": sentence.text,
                "pairs": [subject.id] if subject.claim else pairs,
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
