"""`label` and `audit`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Option

from cmpwb.cli import options as o
from cmpwb.cli.read_corpus import read_corpus
from cmpwb.cli.session import next_key, opened, say, show_aside, show_result

if TYPE_CHECKING:
    from cmpwb.corrections.pair_edits import Answer
    from cmpwb_store.claims import Claim
    from cmpwb_store.records import Json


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
    corpus: Annotated[
        str | None, Option(metavar="NAME", help="Label its pairs one key each, or --add to it.")
    ] = None,
    quote: Annotated[
        str | None, Option(metavar="WORDS", help="The review's words that say so, for --add.")
    ] = None,
    role: Annotated[
        str | None,
        Option(metavar="ROLE=WORD", help="Give a role to a word or START-END; ROLE= removes it."),
    ] = None,
    predicate: Annotated[
        str | None, Option(metavar="WORD", help="The predicate to change, add or delete.")
    ] = None,
    kind: Annotated[
        str | None,
        Option("--type", metavar="TYPE", help="The predicate's type. A new word is added."),
    ] = None,
    negated: Annotated[
        bool | None, Option("--negated/--not-negated", help="Whether the predicate is denied.")
    ] = None,
    complete: Annotated[
        bool, Option("--complete", help="The sentence's structures are right, and all there are.")
    ] = False,
    mention: Annotated[
        str | None,
        Option(metavar="WORDS", help="Make these words a mention, in place of any they overlap."),
    ] = None,
    unsaid: Annotated[
        str | None, Option(metavar="NAME", help="Add a product that is meant but not named.")
    ] = None,
    entity: Annotated[
        str | None, Option(metavar="NAME", help="The product that --mention names.")
    ] = None,
    delete: Annotated[
        bool, Option("--delete", help="Delete the --predicate, --mention or --unsaid.")
    ] = False,
    blind: o.Blind = False,
    undo: Annotated[bool, Option("--undo", help="Take back the latest correction.")] = False,
    model: o.ModelName = None,
    as_json: o.AsJson = False,
) -> None:
    """Label a claim, a pair, a structure or a mention. Labels override the model and feed training.

    An ID alone shows its sentence as it is labelled. --corpus alone goes through the pairs that you
    have not labelled. a or b: that mention wins. =: no winner. n: no comparison. s: skip. u: undo.
    q: stop. The keys may also come from standard input.
    """
    from cmpwb.cli import label_sentence
    from cmpwb.cli.label_queue import label_queue
    from cmpwb.corpora.browsing import find_subject
    from cmpwb.corrections.claim_edits import add_claim, change_claim, find_review
    from cmpwb.corrections.pair_edits import label_pair, winner_answer
    from cmpwb.display.findings import verdict
    from cmpwb.models.files import find_model
    from cmpwb_store.corpora import get_corpus
    from cmpwb_store.corrections import undo_correction
    from cmpwb_store.records import Pair

    changed = reverse or any(part is not None for part in (first, second, aspect, relation))
    naming = mention is not None or unsaid is not None
    editing = bool(role or kind) or negated is not None
    deleting = delete and not naming
    asked = accept, reject, winner, undo, changed, naming, editing, complete, deleting
    actions = sum(map(bool, asked))
    queue = bool(corpus) and not (add or wanted or actions)
    if add and (wanted or reverse or actions != 1 or not (corpus and first and second)):
        raise BadParameter("--add takes --corpus, --first and --second, and no ID.")
    if not (add or queue) and (actions > 1 or bool(wanted) == undo or quote):
        raise BadParameter(
            "Give an ID with one kind of change: to a pair (--accept, --reject, --winner), a claim "
            "(--reverse, --first, --second, --aspect, --relation), a structure (--role, --type, "
            "--negated, --delete, --complete) or a mention. Or give --corpus, --add or --undo."
        )
    if entity is not None and (mention is None or delete):
        raise BadParameter("--entity goes with --mention, and not with --delete.")
    if mention is not None and unsaid is not None:
        raise BadParameter("Give --mention or --unsaid, not both.")
    if predicate and not (editing or deleting):
        raise BadParameter("--predicate goes with --role, --type, --negated or --delete.")
    result: Json
    with opened() as store:
        if add and corpus and first and second:
            target = get_corpus(store, corpus)
            claim = add_claim(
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
            result, words = _told("Added", claim)
        elif queue and corpus:
            result, words = label_queue(store, corpus, model, blind=blind)
        elif not wanted:
            result = {"undone": undo_correction(store)}
            words = f"Took back the correction to {result['undone']}."
            # A claim that the user added has no place among the model's.
            if (added := result["undone"].removesuffix(":0")).isdecimal():
                words = f"Took back the change to a claim that you added to review {added}."
        elif changed:
            claim = change_claim(
                store,
                wanted,
                find_model(store, model),
                reverse=reverse,
                first=first,
                second=second,
                aspect=aspect,
                relation=relation,
            )
            result, words = _told("Labelled", claim)
        elif naming:
            result, words = label_sentence.mention(
                store, wanted, words=mention, unsaid=unsaid, entity=entity, delete=delete
            )
        elif not (accept or reject or winner):
            edit = label_sentence.Edit(predicate, role, kind, negated, delete, complete)
            result, words = label_sentence.structures(store, wanted, edit, model, blind=blind)
        else:
            chosen = find_model(store, model)
            answer: Answer = "accept" if accept else "reject"
            if winner:
                answer = winner_answer(*find_subject(store, wanted, chosen)[:2], winner)
            label_pair(store, wanted, answer, chosen, blind=blind)
            sentence, pair, *_ = find_subject(store, wanted, chosen)
            assert pair
            result = {"id": wanted, "label": pair.label, "winner": pair.winner}
            own = Pair(*pair[:4]) if blind else pair._replace(category=None)
            words = f"Labelled {wanted}: {verdict(sentence, pair, own)}."
    show_result(result, words, as_json=as_json)


def _told(verb: str, claim: Claim) -> tuple[Json, str]:
    from cmpwb.display.text import inert

    return claim.json(), inert(f"{verb} {claim.id}: {claim}.")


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
    from cmpwb.corrections.auditing import corpus_audit, draw_claims, judge
    from cmpwb.display.claims import AUDIT_HELP, AUDIT_KEYS, audit_lines, audit_text
    from cmpwb_store.corrections import undo_correction

    with read_corpus(corpus, model, jobs) as layers:
        store, target, chosen = layers.store, layers.corpus, layers.model
        sample, place = draw_claims(store, target, chosen, size), 0
        if size and not sample:
            say("There is no unchecked claim between two named products.")
        while place < len(sample):
            show_aside("", *audit_lines(sample[place]))
            say(f"{place + 1} of {len(sample)}. {AUDIT_HELP}, q stop")
            if (key := next_key("".join(AUDIT_KEYS) + "q" + "u" * bool(place))) == "q":
                break
            if key == "u":
                undo_correction(store)
            else:
                judge(store, chosen, sample[place], AUDIT_KEYS[key])
            place += -1 if key == "u" else 1
        found = corpus_audit(store, target, chosen)
    show_result(found.json(), audit_text(found), as_json=as_json)
