"""Camera-COQE: a tokenised sentence and its flag, then a line for each of its comparisons."""

import re
from collections.abc import Iterator

from cmpwb.formats.checks import check_length
from cmpwb.formats.source import Numbered, ReadOptions, Rejected, RowError
from cmpwb.limits import MAX_STRUCTURES
from cmpwb_store.records import OTHER_SIDE, Json, Mention, Pair, Record, Side, Span

ELEMENTS = ("subject", "object", "aspect", "opinion")
SENTENCE = re.compile(r"(.*)\t *+[01]\s*+")
_TUPLE = re.compile(r"\[\[(.*)\];\[(-1|0|1|2|)\]\]")
_WINNERS: dict[str, Side] = {"1": "a", "-1": "b"}


def read_coqe(lines: Iterator[str], _: ReadOptions) -> Iterator[Numbered]:
    for ordinal, (number, head, tuples) in enumerate(_groups(lines), 1):
        try:
            yield number, _record(head, tuples, ordinal)
        except RowError as error:
            yield Rejected(number, str(error))


def _groups(lines: Iterator[str]) -> Iterator[tuple[int, str, list[str]]]:
    group: tuple[int, str, list[str]] | None = None
    for number, line in enumerate(lines, 1):
        if group and line.lstrip().startswith("[[") and not SENTENCE.fullmatch(line):
            if len(group[2]) <= MAX_STRUCTURES:
                group[2].append(line.strip())
        elif line.strip():
            if group:
                yield group
            group = (number, line, [])
    if group:
        yield group


def _record(head: str, lines: list[str], ordinal: int) -> Record:
    """Tuples are kept whole in `meta`; those between two distinct things also become pairs."""
    sentence = SENTENCE.fullmatch(head)
    if sentence is None:
        raise RowError("expected a sentence, a tab, and 0 or 1")
    if len(lines) > MAX_STRUCTURES:
        raise RowError(f"its tuples are past the limit of {MAX_STRUCTURES}")
    text = sentence[1].strip()
    check_length(text)
    tokens = [Span(*match.span()) for match in re.finditer(r"\S+", text)]
    tuples = [found for line in lines if any((found := _tuple(line, len(tokens))).values())]
    # Tuples often give one thing with different edges. The first stands for the rest.
    spans: list[Span] = []
    sides = []
    for found in tuples:
        ends = [
            Span(tokens[min(found[name])].start, tokens[max(found[name])].end)
            for name in ELEMENTS[:2]
            if found[name]
        ]
        for span in ends:
            if not any(map(span.overlaps, spans)):
                spans.append(span)
        sides.append([next(s for s in spans if s.overlaps(span)) for span in ends])
    spans.sort()
    pairs: dict[tuple[int, int], Pair] = {}
    for found, ends in zip(tuples, sides, strict=True):
        if len(set(ends)) == 2:
            a, b = map(spans.index, ends)
            winner = _WINNERS.get(found["preference"])
            if a > b:
                a, b, winner = b, a, OTHER_SIDE[winner]
            aspect, opinion = (
                " ".join(tokens[i].of(text) for i in found[name]) or None for name in ELEMENTS[2:]
            )
            if not pairs.get((a, b), Pair(a, b)).label:
                pairs[a, b] = Pair(a, b, int(winner is not None), winner, aspect, opinion)
    return Record(
        id=str(ordinal),
        text=text,
        tokens=tuple(token.of(text) for token in tokens),
        mentions=tuple(map(Mention, spans)),
        pairs=tuple(pairs.values()),
        meta={"comparisons": tuples} if tuples else {},
    )


def _tuple(line: str, length: int) -> Json:
    match = _TUPLE.fullmatch(line)
    cells = match[1].split("];[") if match else []
    if match is None or len(cells) != len(ELEMENTS):
        raise RowError("a tuple after it is not [[subject];[object];[aspect];[opinion];[1]]")
    found: Json = {"preference": match[2]}
    for name, cell in zip(ELEMENTS, cells, strict=True):
        numbers = re.findall(r"(?:^|\s)([0-9]{1,9})&&", cell)
        found[name] = list(dict.fromkeys(int(number) - 1 for number in numbers))
        if cell.strip() and not (found[name] and all(0 <= n < length for n in found[name])):
            raise RowError(f"its {name} must be `number&&word`, with numbers from 1 to {length}")
    return found
