"""Make labelled training sentences for the reader from frames and word lists.

The frame "@A [beats] @B on <price>" with the claim "A>B" gives "The K9 beats my Orin on price."
and ["K9", ">", "Orin", "beats", "price"]. The top of `frames.toml` explains the notation.
"""

import argparse
import json
import random
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

FRAMES = Path(__file__).resolve().parents[1] / "sample_corpora" / "reader" / "frames.toml"
KINDS = {"win": 0.71, "tie": 0.07, "none": 0.22}
REVIEW_SHARE = 0.35
LONGEST_CUE = 6
LONGEST_TEXT = 30

Words = dict[str, list[str]]


class Group(NamedTuple):
    """Frames that share their labels."""

    kind: str
    weight: float
    frames: list[str]
    claims: list[str]
    move: str
    mirror: bool
    denied: bool


class Grammar(NamedTuple):
    words: Words
    parts: list[Words]
    groups: list[Group]


class Side(NamedTuple):
    """A product as the text writes it ("the K9") and as a claim does ("K9")."""

    written: str
    label: str


def load(path: Path = FRAMES) -> Grammar:
    source: dict[str, Any] = tomllib.loads(path.read_text(encoding="utf-8"))
    words = {name: _entries(text) for name, text in source["words"].items()}
    for name, text in source["graded"].items():
        words |= _degrees(name, text)
    for name in [name for name in words if name.endswith("+")]:
        words.setdefault(name[:-1] + "-", [_mirrored(entry) for entry in words[name]])
    parts = [
        {"part": _entries(nouns)} | _degrees("fit+", good) | _degrees("fit-", bad)
        for nouns, good, bad in source["parts"]
    ]
    groups = [
        Group(
            group["kind"],
            group["weight"],
            group["frames"].strip().splitlines(),
            group.get("claims", "").split(),
            group.get("move", ""),
            group.get("mirror", False),
            group.get("denied", False),
        )
        for group in source["groups"]
    ]
    return Grammar(words, parts, groups)


def _entries(text: str) -> list[str]:
    return [entry.strip() for entry in re.split(r"[;\n]", text) if entry.strip()]


def _degrees(name: str, text: str) -> Words:
    """From "fast/faster stable", the plain forms, the comparatives, and those that take "less"."""
    forms = [word.replace("_", " ").partition("/") for word in text.split()]
    plain = [word for word, _, _ in forms]
    return {
        name: plain,
        f"more_{name}": [graded or f"more {word}" for word, _, graded in forms],
        f"long_{name}": [word for word, _, graded in forms if not graded or word[-1] == "y"]
        or plain,
    }


def _mirrored(frame: str) -> str:
    """Swap welcome words for unwelcome ones, and the other way round."""
    return re.sub(r"([+-])\}", lambda match: "-}" if match[1] == "+" else "+}", frame)


def _expand(rng: random.Random, frame: str, words: Words) -> str:
    while match := re.search(r"\(([^()]*)\)|\{([^{}]*)\}", frame):
        options = words[match[2]] if match[2] else match[1].split("|")
        frame = frame[: match.start()] + rng.choice(options) + frame[match.end() :]
    return frame


def _name(rng: random.Random, words: Words) -> Side:
    name = _expand(rng, "{name}", words)
    name = re.sub(r"\^(\w)", lambda match: match[1].upper(), name)
    name = name.lower() if rng.random() < 0.12 else name
    return Side(rng.choices(["the ", "", "my ", "my old "], [50, 40, 8, 2])[0] + name, name)


def _cast(
    rng: random.Random, frame: str, group: Group, words: Words, review: bool
) -> dict[str, Side] | None:
    """Choose the products, or nothing if the frame leaves one unsaid outside a review."""
    sides = {letter: _name(rng, words) for letter in "ABC"}
    unsaid = [letter for letter in "AB" if f"@{letter}" not in frame]
    if not review:
        return None if unsaid else sides
    this = unsaid[0] if unsaid else rng.choice("AAB")
    forms = ["this one", "this {noun}"]
    # "It" is unclear beside a frame's own "it", and in "than it did", "than its" or "unlike it,".
    if not re.search(rf"\bits?\b|@{this}(,|'s *$|'s[,.]| does$| (ever )?did$)", frame):
        forms += ["it", "it"] if f"@{this}'s" in frame else ["it", "it", "this"]
    sides[this] = Side(_expand(rng, rng.choice(forms), words), "THIS")
    rival = "B" if this == "A" else "A"
    if rng.random() < 0.3:
        plural = re.search(rf"\b(than|as|to|over)\]? @{rival}$", frame) and not group.move
        unnamed = _expand(rng, "({unnamed}|{crowd})" if plural else "{unnamed}", words)
        sides[rival] = Side(unnamed, "?" + unnamed)
    return sides


def _dress(rng: random.Random, frame: str, words: Words) -> str:
    """Add what has no bearing on the labels: an opener, a tail, an unrelated sentence."""
    if rng.random() < 0.18:
        frame = "{opener} " + frame
    if not frame.endswith("?"):
        frame += "{tail}" if rng.random() < 0.15 else ""
        frame += rng.choices([".", "!", ""], [84, 8, 8])[0]
    if rng.random() < 0.08:
        frame = "{aside}. " + frame
    elif rng.random() < 0.08 and frame[-1] in ".!?":
        frame += " {aside}."
    return _expand(rng, frame, words)


def _write(frame: str, sides: dict[str, Side]) -> str:
    """Fill in the products, then mend spaces, articles and capitals. The marks stay in."""
    for letter, side in sides.items():
        if side.written == "it":
            frame = frame.replace(f"@{letter}'s", "its")
        # The tilde keeps a lower-case name from getting a capital.
        shield = "~" if side.written == side.label else ""
        frame = frame.replace(f"@{letter}", shield + side.written)
    frame = re.sub(r" +", " ", frame).replace("[ ", "[").replace(" ]", "]").strip()
    frame = re.sub(r" ([,.!?;])", r"\1", frame)
    frame = re.sub(r"\ba(?= [\[<]?(?!us[ea]|uni|one)[aeiou])", "an", frame)
    frame = re.sub(r"((?:^|[.!?] )[#\[<]*)([a-z])", lambda m: m[1] + m[2].upper(), frame)
    return frame.replace("~", "")


def _bare(marked: str) -> str:
    return re.sub(r"[#\[\]<>]", "", marked)


def _marked(marked: str, pattern: str, clause: int) -> str | None:
    """The words marked in a clause: "" if there are none, None if they also occur earlier."""
    starts = [0, *(match.end() for match in re.finditer("#", marked)), len(marked)]
    clause = min(clause, len(starts) - 2)
    match = re.compile(pattern).search(marked, starts[clause], starts[clause + 1])
    if not match:
        return ""
    found = _bare(match[0])
    return found if _bare(marked).find(found) == len(_bare(marked[: match.start()])) else None


def _attempt(
    rng: random.Random, grammar: Grammar, group: Group, review: bool, winner_first: bool
) -> dict[str, object] | None:
    """One record, or nothing if the draw is in the wrong order or its labels are ambiguous."""
    noun = rng.choice(grammar.words["noun"])
    words = grammar.words | rng.choice(grammar.parts) | {"noun": [noun]}
    words |= {"much": [""], "far": [""]} if group.denied else {}
    frame, claims = rng.choice(group.frames), group.claims
    if group.mirror and rng.random() < 0.5:
        frame, claims = _mirrored(frame), [claim[::-1] for claim in claims]
    frame = _expand(rng, frame, words)
    if group.kind == "win":
        winner, loser = (frame.find(f"@{letter}") for letter in claims[0][::2])
        if (winner < loser) != winner_first:
            return None
    if not (sides := _cast(rng, frame, group, words, review)):
        return None
    marked = _write(_dress(rng, frame, words), sides)
    text = _bare(marked)
    shown = sorted((c for c in sides if f"@{c}" in frame), key=lambda c: frame.find(f"@{c}"))
    for letter in shown:
        written, label = sides[letter]
        if label.startswith("?") and written not in text:
            sides[letter] = Side(written, "?" + written[0].upper() + written[1:])
        if label != "THIS" and text.lower().count(label.lstrip("?").lower()) != frame.count(
            f"@{letter}"
        ):
            return None
    rows = []
    for clause, (one, sign, other) in enumerate(map(tuple, claims)):
        cue, aspect = _marked(marked, r"\[.*?\]", clause), _marked(marked, "<.*?>", clause)
        if not cue or aspect is None or len(cue.split()) > LONGEST_CUE:
            return None
        rows.append([sides[one].label, sign, sides[other].label, cue, aspect])
    if len(text.split()) > LONGEST_TEXT:
        return None
    labels = [sides[letter].label for letter in shown]
    return {
        "product": _expand(rng, "{coined} {code} {noun}", words).title() if review else "",
        "text": text,
        "others": [label for label in labels if label != "THIS" and label[0] != "?"],
        "claims": rows,
        "moves": [[sides[letter].label for letter in group.move]] if group.move else [],
    }


def sentences(seed: int, count: int) -> Iterator[dict[str, object]]:
    """Yield `count` labelled records. The same seed gives the same records."""
    rng, grammar = random.Random(seed), load()
    for number in range(count):
        # These three are drawn once, so that rejected attempts cannot skew their shares.
        [kind] = rng.choices(list(KINDS), list(KINDS.values()))
        review, winner_first = rng.random() < REVIEW_SHARE, rng.random() < 0.5
        groups = [group for group in grammar.groups if group.kind == kind]
        record = None
        while record is None:
            [group] = rng.choices(groups, [group.weight for group in groups])
            record = _attempt(rng, grammar, group, review, winner_first)
        yield {"id": f"frames-{seed}-{number}", **record}


def main() -> None:
    parser = argparse.ArgumentParser(description="Print labelled sentences as JSON lines.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=120)
    options = parser.parse_args()
    for record in sentences(options.seed, options.count):
        print(json.dumps(record))


if __name__ == "__main__":
    main()
