"""The JSON record that goes in and comes out: see docs/formats.md."""

import re
from dataclasses import replace
from typing import Any

from cmpwb.formats.research.pair_classes import class_name, in_order
from cmpwb.formats.research.tree_lines import checked_tree, tree_record
from cmpwb.formats.source import RowError
from cmpwb_kernels import KernelError
from cmpwb_store.encoding import mention_json, present, structure_from, structure_json
from cmpwb_store.records import Analysis, Json, Mention, Pair, Record, Sentence, Span, Structure

# Fields with a meaning of their own. Any other field of an object is kept in `meta`.
RESERVED = frozenset(
    "tokens mentions pairs structures partial meta predicted_by gold trees under_review "
    "not_predicates _layout".split()
)


def with_annotations(record: Record, data: Json, *, trust_predictions: bool) -> Record:
    """Add what an object says besides its text. Predictions are not gold unless trusted."""
    predicted = "predicted_by" in data and not trust_predictions
    gold = _field(data, "gold", dict) or {} if predicted else data
    record = replace(record, layout=_field(data, "_layout", dict) or {})
    if trees := _items(data, "trees", str):
        return _with_trees(record, trees, data, trust_predictions)
    record = replace(record, subject=record.subject or _field(data, "under_review", str))
    tokens, mentions = _items(data, "tokens", str), _items(data, "mentions", dict)
    pairs, structures = _items(data, "pairs", dict), _items(gold, "structures", dict)
    if pairs and mentions is None:
        raise RowError("it has `pairs` but no `mentions` for them to index")
    if mentions is not None:
        own = [_pair(pair, "predicted_by" in data, trust_predictions) for pair in pairs or ()]
        placed, ordered = in_order(list(map(_mention, mentions)), own)
        record = replace(record, mentions=placed, pairs=ordered)
    return replace(
        record,
        tokens=None if tokens is None else tuple(tokens),
        structures=None if structures is None else tuple(map(_structure, structures)),
        partial=bool(_field(gold, "partial", bool)),
        not_predicates=tuple(map(_word, _items(gold, "not_predicates", dict) or ())),
    )


def _with_trees(record: Record, trees: list[str], data: Json, trust_predictions: bool) -> Record:
    """The record's own `class` is gold. A predicted one is on its pair."""
    pairs = _items(data, "pairs", dict) if trust_predictions else None
    category = (_field(pairs[0], "class", str) if pairs else None) or _field(data, "class", str)
    if category is not None and not re.fullmatch(r"[^\s|]+", category):
        raise RowError("`class` must be one word")
    try:
        made = tree_record(record.id, [checked_tree(tree) for tree in trees], category)
    except KernelError as error:
        raise RowError(f"in `trees`, {error}".rstrip(".")) from error
    meta = {name: value for name, value in record.meta.items() if name != "class"}
    return replace(made, id_given=record.id_given, meta=meta, layout=record.layout)


def gold_json(sentence: Sentence) -> Json:
    pairs = [
        {"id": sentence.pair_id(pair), "a": pair.a, "b": pair.b, **_labels(pair)}
        for pair in sentence.all_pairs()
    ]
    return _common(sentence, pairs) | _gold_structures(sentence)


def predicted_json(sentence: Sentence, analysis: Analysis | None, model: str) -> Json:
    """A sentence that was not analysed has no `structures`: they are unknown, not absent."""
    pairs = []
    for position, pair in enumerate(sentence.all_pairs()):
        fields: Json = {"id": sentence.pair_id(pair), "a": pair.a, "b": pair.b}
        if analysis and analysis.predictions:
            fields |= analysis.predictions[position]._asdict()
            if category := fields.pop("category"):
                fields["class"] = category
        pairs.append(fields | present(gold=_labels(pair)))
    record = _common(sentence, pairs)
    if analysis and not sentence.trees:
        record["structures"] = [structure_json(structure) for structure in analysis.structures]
    return record | {"predicted_by": model} | present(gold=_gold_structures(sentence))


def _common(sentence: Sentence, pairs: list[Json]) -> Json:
    return {
        "id": sentence.id,
        "text": sentence.text,
        **({"document": sentence.document, "start": sentence.start} if sentence.document else {}),
        **present(tokens=sentence.tokens, trees=sentence.trees, **{"class": sentence.category}),
        "mentions": [mention_json(mention) for mention in sentence.mentions or ()],
        "pairs": pairs,
        **present(under_review=sentence.subject, meta=sentence.meta, _layout=sentence.layout),
    }


def _labels(pair: Pair) -> Json:
    said = present(label=pair.label, winner=pair.winner, aspect=pair.aspect, opinion=pair.opinion)
    return said | present(**{"class": pair.category})


def _gold_structures(sentence: Sentence) -> Json:
    if sentence.structures is None:
        return {}
    structures = [structure_json(structure) for structure in sentence.structures]
    denied = [span._asdict() for span in sentence.not_predicates]
    return {"structures": structures, **present(partial=sentence.partial, not_predicates=denied)}


def _field(data: Json, name: str, kind: type) -> Any:
    value = data.get(name)
    if value is not None and type(value) is not kind:
        raise RowError(f"`{name}` must be {_KINDS[kind]}, not {str(value)[:40]!r}")
    return value


_KINDS = {
    int: "a whole number",
    str: "text",
    list: "a list",
    dict: "an object",
    bool: "true or false",
}


def _items(data: Json, name: str, kind: type) -> list[Any] | None:
    items: list[Any] | None = _field(data, name, list)
    if any(type(item) is not kind for item in items or ()):
        raise RowError(f"each of `{name}` must be {_KINDS[kind]}")
    return items


def _mention(data: Json) -> Mention:
    start, end = _field(data, "start", int), _field(data, "end", int)
    entity = _field(data, "entity", str)
    if start is not None and end is not None:
        return Mention(Span(start, end), entity)
    if data.get("implicit") and start is None and end is None:
        return Mention(None, entity)
    raise RowError('a mention needs `start` and `end`, or `"implicit": true`')


def _word(data: Json) -> Span:
    start, end = _field(data, "start", int), _field(data, "end", int)
    if start is None or end is None:
        raise RowError("each of `not_predicates` needs `start` and `end`")
    return Span(start, end)


def _pair(data: Json, predicted: bool, trusted: bool) -> Pair:
    a, b = _field(data, "a", int), _field(data, "b", int)
    gold = _field(data, "gold", dict) or {} if predicted and not trusted else data
    category = class_name(gold.get("class"))
    # A model of classes says nothing about comparison.
    silent = predicted and trusted and category
    label, winner = None if silent else gold.get("label"), gold.get("winner")
    if a is None or b is None:
        raise RowError("a pair needs `a` and `b`")
    if label not in (None, 0, 1) or winner not in (None, "a", "b"):
        raise RowError('a pair\'s `label` is 0 or 1, and its `winner` is "a" or "b"')
    if winner and label == 0:
        raise RowError("a pair with `label` 0 has no `winner`")
    label = 1 if winner else None if label is None else int(label)
    aspect, opinion = _field(gold, "aspect", str), _field(gold, "opinion", str)
    return Pair(a, b, label, winner, aspect, opinion, category)


def _structure(data: Json) -> Structure:
    try:
        return structure_from(data)
    except (AttributeError, KeyError, TypeError):
        raise RowError(
            "a structure needs `predicate` with `start` and `end`, `type`, and `roles` that each "
            "have a `role`"
        ) from None
