"""`label` and `audit`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Option, getchar

from workbench.cli import options as o
from workbench.cli.session import opened, say, show, show_aside, show_json, working

if TYPE_CHECKING:
    from store.database import Store
    from store.records import Json, Parse, Span
    from workbench.pipeline.browsing import Answer
    from workbench.pipeline.rulings import Slot


def label(
    wanted: Annotated[
        str | None,
        Argument(metavar="ID", help="A claim's id, a pair's or a sentence's."),
    ] = None,
    accept: Annotated[
        bool, Option("--accept", help="It is a comparison; any known winner stays.")
    ] = False,
    reject: Annotated[bool, Option("--reject", help="It is no comparison.")] = False,
    winner: Annotated[
        str | None, Option(metavar="WHO", help="It is a comparison, won by a, b, none or a name.")
    ] = None,
    reverse: Annotated[bool, Option("--reverse", help="Swap a claim's two sides.")] = False,
    first: Annotated[
        str | None,
        Option(metavar="NAME", help="A claim's favoured side; `this` is the product under review."),
    ] = None,
    second: Annotated[str | None, Option(metavar="NAME", help="A claim's other side.")] = None,
    aspect: Annotated[str | None, Option(metavar="WORDS", help="What a claim is about.")] = None,
    relation: Annotated[
        Literal["beats", "ties", "replaces"] | None, Option(help="What the first side does.")
    ] = None,
    add: Annotated[
        str | None,
        Option(metavar="REVIEW", help="Add a missed claim to the review with this id of its own."),
    ] = None,
    corpus: Annotated[str | None, Option(metavar="NAME", help="The corpus, for --add.")] = None,
    quote: Annotated[
        str | None, Option(metavar="WORDS", help="The review's words that say so, for --add.")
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
    from store.corpora import get_corpus
    from store.corrections import undo_correction
    from workbench.display.findings import verdict
    from workbench.pipeline.browsing import label_pair, winner_answer
    from workbench.pipeline.claim_edits import add_claim, change_claim, find_review
    from workbench.pipeline.model_files import find_model

    changed = reverse or any(part is not None for part in (first, second, aspect, relation))
    actions = sum(map(bool, (accept, reject, winner, role, undo, changed)))
    if add and (wanted or reverse or actions != 1 or not (corpus and first and second)):
        raise BadParameter("--add takes --corpus, --first and --second, and no ID.")
    if not add and (actions != 1 or bool(wanted) == undo or quote):
        raise BadParameter(
            "Give an ID with one of --accept, --reject, --winner and --role, or with changes to a "
            "claim (--reverse, --first, --second, --aspect, --relation). Or give --add or --undo."
        )
    result: Json
    with opened() as store:
        if add and corpus and first and second:
            target = get_corpus(store, corpus)
            slot = add_claim(
                store,
                target,
                find_review(store, target, add),
                find_model(store, model),
                first=first,
                second=second,
                aspect=aspect,
                relation=relation or "beats",
                words=quote,
            )
            result, words = _told("Added", slot)
        elif not wanted:
            result = {"undone": undo_correction(store)}
            words = f"Took back the correction to {result['undone']}."
        elif changed:
            slot = change_claim(
                store,
                wanted,
                find_model(store, model),
                reverse=reverse,
                first=first,
                second=second,
                aspect=aspect,
                relation=relation,
            )
            result, words = _told("Labelled", slot)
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


def _told(verb: str, slot: Slot) -> tuple[Json, str]:
    from store.claims import Claimed
    from workbench.display.text import inert

    assert slot.claim
    result = Claimed(slot.id, slot.review, slot.claim, labelled=True).json()
    return result, inert(f"{verb} {slot.id}: {slot.claim}.")


def audit(
    corpus: o.CorpusName,
    size: Annotated[
        int, Option(min=0, metavar="N", help="Claims to check; 0 only gives the figure so far.")
    ] = 50,
    model: o.ModelName = None,
    jobs: o.Jobs = None,
    as_json: o.AsJson = False,
) -> None:
    """Check random claims with one key each. Reports then state their precision on this corpus.

    y: right. n: wrong. s: the sides are swapped. u: undo. q: stop. Each answer is kept at once,
    as a correction. The keys may also come from standard input.
    """
    from store.corrections import undo_correction
    from workbench.display.claims import AUDIT_HELP, AUDIT_KEYS, audit_lines, audit_text
    from workbench.pipeline.auditing import corpus_audit, draw_claims, judge
    from workbench.pipeline.claims import read_claims
    from workbench.pipeline.mentions import ready_corpus
    from workbench.pipeline.model_files import find_model

    with opened() as store:
        with working(jobs) as workers:
            target, chosen = ready_corpus(store, corpus, workers.progress), find_model(store, model)
            read_claims(store, target, chosen, workers)
        sample, place = draw_claims(store, target, chosen, size), 0
        if size and not sample:
            say("There is no unchecked claim between two named products.")
        while place < len(sample):
            show_aside("", *audit_lines(sample[place].shown))
            say(f"{place + 1} of {len(sample)}. {AUDIT_HELP}, q stop")
            if (key := _key("".join(AUDIT_KEYS) + "q" + "u" * bool(place))) == "q":
                break
            if key == "u":
                undo_correction(store)
            else:
                judge(store, chosen, sample[place], AUDIT_KEYS[key])
            place += -1 if key == "u" else 1
        found = corpus_audit(store, target, chosen)
    show_json(found.json()) if as_json else show(audit_text(found))


def _key(allowed: str) -> str:
    """The next of these keys. The end of the input stops the audit, as Ctrl-C does."""
    try:
        while key := (getchar() if sys.stdin.isatty() else sys.stdin.read(1)):
            if len(key) == 1 and key.lower() in allowed:
                return key.lower()
    except (KeyboardInterrupt, EOFError):
        pass
    return "q"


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
