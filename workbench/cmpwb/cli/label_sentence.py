"""What `label` does to a sentence's structures and mentions. Each gives its JSON and its words."""

from typing import NamedTuple

from typer import BadParameter

from cmpwb.corpora.browsing import find_subject
from cmpwb.corrections.mention_edits import delete_mentions, find_words, mentions_at, put_mention
from cmpwb.corrections.structure_edits import Sheet, open_sheet
from cmpwb.display.findings import structure_text, verdict
from cmpwb.display.text import inert
from cmpwb.formats.research.record_json import gold_json
from cmpwb_store.database import Store
from cmpwb_store.encoding import mention_json, structure_json
from cmpwb_store.records import Json, Mention, Parse, Sentence, Span, Structure
from cmpwb_store.sentences import get_sentence
from cmpwb_store.structure_labels import PLAIN, PREDICATE_TYPES, ROLES


class Edit(NamedTuple):
    """The options of `label` that are about structures. With none, the sentence is only shown."""

    predicate: str | None
    role: str | None
    kind: str | None
    negated: bool | None
    delete: bool
    complete: bool


def structures(
    store: Store, wanted: str, edit: Edit, model: str | None, *, blind: bool
) -> tuple[Json, str]:
    from cmpwb.models.model import load_model

    role, sign, word = (edit.role or "").partition("=")
    if edit.role and (role not in ROLES or not sign):
        raise BadParameter(f"Write --role as ROLE=WORD. The roles are: {', '.join(ROLES)}.")
    if edit.kind and edit.kind not in PREDICATE_TYPES:
        raise BadParameter(f"Choose --type from: {', '.join(PREDICATE_TYPES)}.")
    chosen = load_model(store, model)
    subject = find_subject(store, wanted, chosen.file)
    sheet = open_sheet(store, subject.sentence, chosen, blind=blind)
    if edit.delete:
        sheet.delete(store, _structure(sheet, edit))
    elif edit.complete:
        sheet.complete(store)
    elif role or edit.kind or edit.negated is not None:
        edited = sheet.retyped(_structure(sheet, edit), edit.kind, negated=edit.negated)
        if role:
            edited = sheet.with_role(edited, role, _word(sheet.parse, word) if word else None)
        sheet.save(store, edited)
        result = {"id": str(sheet.sentence.number), "structure": structure_json(edited)}
        return result, structure_text(sheet.sentence.text, edited).plain
    return _shown(open_sheet(store, subject.sentence, chosen, blind=blind))


def _shown(sheet: Sheet) -> tuple[Json, str]:
    sentence, own = sheet.sentence, sheet.sentence.structures or ()
    lines = [inert(sentence.text), _mentions_line(sentence)]
    for pair in sentence.pairs:
        known = pair.label is not None or pair.category
        said = verdict(sentence, pair, pair) if known else "not labelled"
        lines.append(f"  {sentence.pair_id(pair)}  {said}")
    lines.append(f"Structures, {sheet.state}:" + " none" * (not sheet.structures))
    for structure in sheet.structures:
        source = "" if structure in own else "  (the model's)"
        lines.append(f"  {structure_text(sentence.text, structure).plain}{source}")
    predicted = [structure_json(s) for s in sheet.structures if s not in own]
    named = {"id": str(sentence.number), "source": sentence.id, "predicted_structures": predicted}
    return gold_json(sentence) | named, "\n".join(lines)


def _structure(sheet: Sheet, edit: Edit) -> Structure:
    """The one that is meant. A word that is no predicate yet becomes one, if it is given a type."""
    found = [s for s in sheet.structures if s.type not in PLAIN or len(sheet.structures) == 1]
    if edit.predicate:
        span = _word(sheet.parse, edit.predicate)
        found = [s for s in sheet.structures if s.predicate.overlaps(span)]
        if edit.kind and not found:
            return sheet.added(span, edit.kind)
    if len(found) != 1 or (edit.delete and not edit.predicate):
        names = ", ".join(repr(s.predicate.of(sheet.sentence.text)) for s in sheet.structures)
        raise BadParameter(
            f"Name one of the sentence's predicates with --predicate: {names or 'none'}. "
            "To add one, give its --type too."
        )
    return found[0]


def _word(parse: Parse, named: str) -> Span:
    spans = [w.span for w in parse if named in (w.text, f"{w.start}-{w.end}")]
    if not spans:
        raise BadParameter(f"The sentence has no word {named!r}. `cmpwb show` lists its words.")
    if len(spans) > 1:
        places = ", ".join(f"{span.start}-{span.end}" for span in spans)
        raise BadParameter(f"{named!r} occurs more than once. Give one of: {places}.")
    return spans[0]


def mention(
    store: Store,
    wanted: str,
    *,
    words: str | None,
    unsaid: str | None,
    entity: str | None,
    delete: bool,
) -> tuple[Json, str]:
    sentence = get_sentence(store, find_subject(store, wanted).sentence.number)
    span = None if words is None else find_words(sentence.text, words)
    name = entity if span else unsaid
    meant = Mention(span, (name or "").strip() or None)
    taken = mentions_at(sentence, meant)
    if delete and not taken:
        raise BadParameter(f"{words or unsaid!r} is no mention. {_mentions_line(sentence)}")
    if name is None and taken and sentence.mentions:
        meant = Mention(span, sentence.mentions[taken[0]].entity)
    sentence = (
        delete_mentions(store, sentence, taken) if delete else put_mention(store, sentence, meant)
    )
    ids = [sentence.pair_id(pair) for pair in sentence.pairs]
    mentions = [mention_json(each) for each in sentence.mentions or ()]
    result = {"id": str(sentence.number), "mentions": mentions, "pairs": ids}
    return result, f"{_mentions_line(sentence)}\nPairs: {', '.join(ids) or 'none'}"


def _mentions_line(sentence: Sentence) -> str:
    def described(each: Mention) -> str:
        if each.span is None:
            return f"{each.entity} (unsaid)"
        words = each.span.of(sentence.text)
        return words if each.entity in (None, words) else f"{words} = {each.entity}"

    return inert(f"Mentions: {', '.join(map(described, sentence.mentions or ())) or 'none'}")
