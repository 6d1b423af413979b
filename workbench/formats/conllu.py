"""CoNLL-U. It brings its own parses, and carries our labels in a `# cmpwb =` comment."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from store.records import Parse, Record, Sentence, Span, Word
from workbench.formats.plain_text import blocks
from workbench.formats.record_json import gold_json, with_annotations
from workbench.formats.source import ReadOptions, Rejected, RowError
from workbench.formats.table import Numbered

_COMMENT = re.compile(r"#\s*(\w+)\s*=\s?(.*)")


def read_conllu(lines: Iterator[str], _: ReadOptions) -> Iterator[Numbered]:
    ordinal = 0
    for block in blocks(lines):
        comments = {m[1]: m[2] for _, line in block if (m := _COMMENT.match(line.lstrip()))}
        rows = [line.strip().split("\t") for _, line in block if line.lstrip()[0] != "#"]
        if rows:
            ordinal += 1
            try:
                yield block[0][0], _record(comments, rows, ordinal)
            except RowError as error:
                yield Rejected(block[0][0], str(error))


def conllu_block(sentence: Sentence, parse: Parse) -> str:
    labels = {k: v for k, v in gold_json(sentence).items() if k not in ("id", "text", "tokens")}
    for pair in labels["pairs"]:
        del pair["id"]
    lines = [f"# sent_id = {_one_line(sentence.id)}", f"# text = {_one_line(sentence.text)}"]
    lines.append(f"# cmpwb = {json.dumps(labels)}")
    for number, word in enumerate(parse, 1):
        joined = number < len(parse) and parse[number].start == word.end
        form, lemma = (_one_line(text).strip() or "_" for text in word[2:4])
        cells = (number, form, lemma, *word[4:7], word.head + 1, word.relation, "_")
        lines.append("\t".join(map(str, (*cells, "SpaceAfter=No" if joined else "_"))))
    return "\n".join(lines) + "\n\n"


def _one_line(text: str) -> str:
    return re.sub(r"[^\S ]|[\x00-\x1f\x7f-\x9f]", " ", text)


def _record(comments: dict[str, str], rows: list[list[str]], ordinal: int) -> Record:
    if any(len(row) != 10 for row in rows):
        raise RowError("each word of the sentence needs ten columns, separated by tabs")
    words = [row for row in rows if "-" not in row[0] and "." not in row[0]]
    numbers = [str(number) for number in range(len(words) + 1)]
    if not words or [row[0] for row in words] != numbers[1:]:
        raise RowError("its words must be numbered from 1, with a blank line after the last")
    if not {row[6] for row in words} <= set(numbers):
        raise RowError("each word needs a HEAD, which is 0 or another word's number")
    text = comments.get("text") or ""
    spans = _align(text, rows)
    if spans is None:
        text = "".join(
            row[1] + ("" if "SpaceAfter=No" in row[9] else " ") for row in words
        ).rstrip()
        spans = _align(text, words)
    if spans is None:
        raise RowError("a word's FORM is empty")
    parse = tuple(
        Word(*span, row[1], row[1] if row[2] == "_" else row[2], *row[3:6], int(row[6]) - 1, row[7])  # type: ignore[call-arg,arg-type]
        for span, row in zip(spans, words, strict=True)
    )
    _check_tree(parse)
    record = Record(id=comments.get("sent_id", "").strip() or str(ordinal), text=text, parse=parse)
    if "cmpwb" not in comments:
        return record
    try:
        labels = dict(json.loads(comments["cmpwb"]))
        record = replace(record, meta=dict(labels.get("meta") or {}))
    except (RecursionError, TypeError, ValueError):
        raise RowError("its `# cmpwb =` comment is not a JSON object") from None
    return with_annotations(record, labels, trust_predictions=False)


def _align(text: str, rows: list[list[str]]) -> list[Span] | None:
    """Offsets of the words, or None if the text does not spell them out in order."""
    spans, position = [], 0
    for row in rows:
        if row[0].isdecimal():
            start = text.find(row[1], position)
            if start < 0 or not row[1].strip():
                return None
            position = start + len(row[1])
            spans.append(Span(start, position))
    return spans


def _check_tree(parse: Parse) -> None:
    children: list[list[int]] = [[] for _ in range(len(parse) + 1)]
    for node, word in enumerate(parse):
        children[word.head].append(node)
    reached = list(children[-1])
    for node in reached:
        reached.extend(children[node])
    if len(children[-1]) != 1 or len(reached) != len(parse):
        raise RowError("its HEAD column is not a tree: it needs one root and no cycle")
