"""CoNLL-U. It brings its own parses, and carries our labels in a `# cmpwb =` comment."""

import json
import re
from collections.abc import Iterator

from store.records import Json, Parse, Record, Sentence, Span, Word
from workbench.formats.checks import check_length
from workbench.formats.plain_text import blocks
from workbench.formats.record_json import decode_json, gold_json, with_annotations
from workbench.formats.source import Numbered, ReadOptions, Rejected, RowError
from workbench.limits import MAX_SENTENCE_CHARS
from workbench.text.tokens import locate_tokens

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
    if _one_line(sentence.text).strip() != sentence.text:
        labels["text"] = sentence.text
    if _spell(_one_line(sentence.text), [_one_line(word.text).strip() for word in parse]) is None:
        # Markup and control characters belong to no word.
        labels["words"] = [word.span for word in parse]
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
    if not all(row[1].strip() for row in words):
        raise RowError("a word's FORM is empty")
    labels = _labels(comments.get("cmpwb", "{}"))
    forms = [row[1].strip() for row in words]
    text = labels.get("text") or comments.get("text", "").strip()
    check_length(text)
    spans = _given_spans(labels, text, len(words)) or _spell(_one_line(text), forms)
    if spans is None:
        if labels:
            raise RowError("its words do not spell its text, so its `# cmpwb =` offsets are lost")
        text = _joined(rows)
        spans = locate_tokens(text, forms)
    parse = tuple(map(_word, spans, forms, words))
    _check_tree(parse)
    name = comments.get("sent_id", "").strip() or str(ordinal)
    record = Record(id=name, text=text, parse=parse, meta=labels.get("meta", {}))
    return with_annotations(record, labels, trust_predictions=False) if labels else record


def _labels(comment: str) -> Json:
    labels = decode_json(comment)
    kinds = {"text": str, "meta": dict, "words": list}
    if isinstance(labels, dict) and all(type(labels.get(n, k())) is k for n, k in kinds.items()):
        return labels
    raise RowError("its `# cmpwb =` comment is not as `cmpwb export` wrote it")


def _word(span: Span, form: str, row: list[str]) -> Word:
    lemma, upos, xpos, feats, head, relation = row[2:8]
    lemma = form if lemma == "_" else lemma
    return Word(span.start, span.end, form, lemma, upos, xpos, feats, int(head) - 1, relation)


def _spell(text: str, forms: list[str]) -> list[Span] | None:
    """Offsets of the words, or None if they are not the text, as with "will not" for "won't"."""
    try:
        return locate_tokens(text, forms)
    except ValueError:
        return None


def _given_spans(labels: Json, text: str, count: int) -> list[Span]:
    spans: list[Span] = []
    for given in labels.get("words", ()):
        match given:
            case [int(start), int(end)] if (spans[-1].end if spans else 0) <= start < end:
                spans.append(Span(start, end))
    return spans if len(spans) == count and spans[-1].end <= len(text) else []


def _joined(rows: list[list[str]]) -> str:
    """A sentence's text, from its words. Those that spell their multi-word token stay together."""
    pieces, rest = [], ""
    for row in rows:
        form, gap = row[1].strip(), "" if "SpaceAfter=No" in row[9] else " "
        if "-" in row[0]:
            rest = form + gap
        elif "." not in row[0]:
            if rest.startswith(form) and len(rest) <= MAX_SENTENCE_CHARS:
                rest = rest.removeprefix(form)
                gap = "" if rest.strip() else rest
            else:
                rest = ""
            pieces.append(form + gap)
    return "".join(pieces).rstrip()


def _check_tree(parse: Parse) -> None:
    children: list[list[int]] = [[] for _ in range(len(parse) + 1)]
    for node, word in enumerate(parse):
        children[word.head].append(node)
    reached = list(children[-1])
    for node in reached:
        reached.extend(children[node])
    if len(children[-1]) != 1 or len(reached) != len(parse):
        raise RowError("its HEAD column is not a tree: it needs one root and no cycle")
