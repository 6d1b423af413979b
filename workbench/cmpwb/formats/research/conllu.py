"""CoNLL-U. It brings its own parses, and carries our labels in a `# cmpwb =` comment."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

from cmpwb.formats.checks import check_length
from cmpwb.formats.json_text import decode_json
from cmpwb.formats.research.multiword import Token, kept_tokens, spaced, usual_tokens, word_spans
from cmpwb.formats.research.record_json import gold_json, with_annotations
from cmpwb.formats.source import Numbered, ReadOptions, Rejected, RowError, blocks
from cmpwb.language.tokens import locate_tokens
from cmpwb_store.records import Json, Parse, Record, Sentence, Span, Word

_AS_WRITTEN = dict.fromkeys(("xpos", "feats", "deps", "misc"), lambda cells, n: cells[n])
_NO_SPACE = "SpaceAfter=No"


def read_conllu(lines: Iterator[str], _: ReadOptions) -> Iterator[Numbered]:
    sentences = (block for block in blocks(lines) if any(_is_row(line) for _, line in block))
    for ordinal, block in enumerate(sentences, 1):
        try:
            yield block[0][0], _record(_parsed([line for _, line in block]), ordinal)
        except RowError as error:
            yield Rejected(block[0][0], str(error))


def conllu_blocks(parsed: Iterable[tuple[Sentence, Parse]]) -> Iterator[str]:
    """Where the format forbids our id or text, the `# cmpwb =` comment keeps it."""
    from conllu import Metadata, TokenList

    seen: dict[str, int] = {}
    for sentence, parse in parsed:
        name = stem = _cell(sentence.id).replace(" ", "_").replace("/", "_")
        while name in seen:
            seen[stem] += 1
            name = f"{stem}-{seen[stem]}"
        seen[name] = 1
        rows, text = _rows(parse, kept_tokens(parse, sentence.layout))
        labels = {k: v for k, v in gold_json(sentence).items() if k != "tokens"}
        for key, written in (("id", name), ("text", text)):
            if labels[key] == written:
                del labels[key]
        if _spell(_one_line(sentence.text), [_cell(word.text) for word in parse]) is None:
            # Markup and control characters belong to no word.
            labels["words"] = [word.span for word in parse]
        for pair in labels["pairs"]:
            del pair["id"]
        comments = Metadata(sent_id=name, text=text, cmpwb=json.dumps(labels))
        yield TokenList(rows, comments).serialize()


def _rows(parse: Parse, tokens: list[Token]) -> tuple[list[Any], str]:
    """The sentence's lines, and the text that their tokens spell."""
    from conllu.parser import DEFAULT_FIELDS

    starting = {token.start: token for token in tokens}
    ending = {word.end: number for number, word in enumerate(parse, 1)}
    rows: list[tuple[object, ...]] = []
    text, last = "", 0
    for number, word in enumerate(parse, 1):
        form, misc = _cell(word.text), "_"
        token = starting.get(word.start) if number > last else None
        if token and ending.get(token.end, 0) > number and " " not in _cell(token.form):
            last = ending[token.end]
            after = "_" if token.space_after else _NO_SPACE
            rows.append((f"{number}-{last}", _cell(token.form), *"_" * 7, after))
            text += _cell(token.form) + " " * token.space_after
        elif number > last:
            misc = "_" if spaced(parse, number - 1) else _NO_SPACE
            text += form + " " * (misc == "_")
        upos, xpos, feats, relation = (
            _cell(t).replace(" ", "_") for t in (*word[4:7], word.relation)
        )
        rows.append(
            (number, form, _cell(word.lemma), upos, xpos, feats, word.head + 1, relation, "_", misc)
        )
    return [dict(zip(DEFAULT_FIELDS, row, strict=True)) for row in rows], _cell(text)


def _cell(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(_one_line(text).split())) or "_"


def _one_line(text: str) -> str:
    return re.sub(r"[^\S ]|[\x00-\x1f\x7f-\x9f]", " ", text)


def _is_row(line: str) -> bool:
    return line.lstrip()[0] != "#"


def _parsed(lines: list[str]) -> Any:
    from conllu import parse_token_and_metadata
    from conllu.exceptions import ParseException

    if any(line.strip().count("\t") != 9 for line in lines if _is_row(line)):
        raise RowError("each word of the sentence needs ten columns, separated by tabs")
    # The library would take two spaces for a tab.
    text = "\n".join(re.sub(" +", " ", line) if _is_row(line) else line for line in lines)
    try:
        return parse_token_and_metadata(text, field_parsers=_AS_WRITTEN)
    except (ParseException, ValueError) as error:
        raise RowError(f"a word's ID or HEAD is no number ({error!s:.80})") from None


def _record(rows: Any, ordinal: int) -> Record:
    words = [row for row in rows if not isinstance(row["id"], tuple)]
    if not words or [row["id"] for row in words] != list(range(1, len(words) + 1)):
        raise RowError("its words must be numbered from 1, with a blank line after the last")
    if not {row["head"] for row in words} <= set(range(len(words) + 1)):
        raise RowError("each word needs a HEAD, which is 0 or another word's number")
    forms = [row["form"].strip() for row in words]
    if not all(forms):
        raise RowError("a word's FORM is empty")
    labels = _labels(rows.metadata.get("cmpwb", "{}"))
    text = labels.get("text") or rows.metadata.get("text", "")
    check_length(text)
    tokens = _written(rows)
    spans = _given_spans(labels, text, len(words)) or _spell(_one_line(text), forms)
    if spans is None and labels:
        raise RowError("its words do not spell its text, so its `# cmpwb =` offsets are lost")
    if spans is None:
        spelled = [_one_line(form) for form, _, _ in tokens]
        if (places := _spell(_one_line(text), spelled)) is None:
            text = "".join(form + gap for form, gap, _ in tokens).rstrip()
            places = locate_tokens(text, [form for form, _, _ in tokens])
        spans = [
            span
            for place, (form, _, parts) in zip(places, tokens, strict=True)
            for span in word_spans(form, parts, place.start)
        ]
    parse = tuple(map(_word, spans, forms, words))
    _check_tree(parse)
    layout: Json = {}
    if not labels and (multiword := _tokens(rows, parse)) != usual_tokens(parse):
        layout["tokens"] = [list(token) for token in multiword]
    name = labels.get("id") or rows.metadata.get("sent_id")
    record = Record(
        id=name or str(ordinal),
        id_given=bool(name),
        text=text,
        parse=parse,
        meta=labels.get("meta", {}),
        layout=layout,
    )
    return with_annotations(record, labels, trust_predictions=False) if labels else record


def _tokens(rows: Any, parse: Parse) -> list[Token]:
    tokens = []
    for row in rows:
        match row["id"]:
            case (int(first), "-", int(last)) if first < last <= len(parse):
                space_after = _NO_SPACE not in row["misc"]
                tokens.append(
                    Token(parse[first - 1].start, parse[last - 1].end, row["form"], space_after)
                )
    return tokens


def _labels(comment: str) -> Json:
    labels = decode_json(comment)
    kinds = {"id": str, "text": str, "meta": dict, "words": list}
    if isinstance(labels, dict) and all(type(labels.get(n, k())) is k for n, k in kinds.items()):
        return labels
    raise RowError("its `# cmpwb =` comment is not as `cmpwb export` wrote it")


def _word(span: Span, form: str, row: Json) -> Word:
    lemma = form if row["lemma"] == "_" else row["lemma"]
    tags = row["upos"], row["xpos"], row["feats"]
    return Word(span.start, span.end, form, lemma, *tags, row["head"] - 1, row["deprel"])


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


def _written(rows: Any) -> list[tuple[str, str, list[str]]]:
    """Each token as its writer spelled it, the space after it, and the words that it holds."""
    words = [row for row in rows if not isinstance(row["id"], tuple)]
    ranges = {
        row["id"][0]: row for row in rows if isinstance(row["id"], tuple) and "-" in row["id"]
    }
    tokens, done = [], 0
    while done < len(words):
        row, size = words[done], 1
        if token := ranges.get(done + 1):
            # Every word needs a character of its own.
            wanted, form = token["id"][2] - done, token["form"].strip()
            if 1 < wanted <= min(len(words) - done, len(form)) and form.split() == [form]:
                row, size = token, wanted
        parts = [word["form"].strip() for word in words[done : done + size]]
        tokens.append((row["form"].strip(), "" if _NO_SPACE in row["misc"] else " ", parts))
        done += size
    return tokens


def _check_tree(parse: Parse) -> None:
    children: list[list[int]] = [[] for _ in range(len(parse) + 1)]
    for node, word in enumerate(parse):
        children[word.head].append(node)
    reached = list(children[-1])
    for node in reached:
        reached.extend(children[node])
    if len(children[-1]) != 1 or len(reached) != len(parse):
        raise RowError("its HEAD column is not a tree: it needs one root and no cycle")
