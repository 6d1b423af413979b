"""Rebuild the word tables from WordNet 3.0 and the VADER sentiment lexicon.

apt-get install wordnet-base && pip install vaderSentiment
python scripts/build_lexicon.py /usr/share/wordnet
"""

import gzip
import json
import re
import sys
from collections import Counter, defaultdict
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from cmpwb.language.lexicon import TABLES

PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
# WordNet's lexicographer files, numbered from 3.
FILES = """
Tops act animal artifact attribute body cognition communication event feeling food group
location motive object person phenomenon plant possession process quantity relation shape state
substance time
"""
VERB_FILES = """
body change cognition communication competition consumption contact creation emotion motion
perception possession social stative weather
"""
# WordNet lists these as words of their own, not as forms.
SUPPLETIVE = {"more": "much", "most": "much", "less": "little", "least": "little"}
# A word is near a landmark when one of its commonest senses is a kind of one of these senses.
LANDMARKS = {
    "surpass": [("outperform", "v", 0), ("exceed", "v", 0), ("exceed", "v", 1), ("beat", "v", 0)],
    "equal": [("equal", "v", 0), ("equal", "v", 1), ("match", "v", 0)],
    "unit": [("unit_of_measurement", "n", 0)],
    "period": [("time_unit", "n", 0), ("time_period", "n", 0)],
    "dimension": [("property", "n", 1), ("quality", "n", 0), ("magnitude_relation", "n", 0)],
}
# VADER rates feelings, so it has no view on most of the qualities that products compete on.
PRODUCT_QUALITIES = {
    0.4: "fast quick cheap inexpensive affordable reliable durable sturdy solid stable sharp crisp "
    "accurate precise quiet compact portable lightweight simple powerful responsive smooth "
    "convenient flexible versatile readable intuitive robust tough mature productive modern",
    -0.4: "slow sluggish expensive costly pricey noisy loud blurry grainy bulky heavy flimsy "
    "fragile buggy complex complicated verbose clunky dim",
}
# Where WordNet's first attribute runs the wrong way or names something else.
SCALE_NAMES = {
    "black": "blackness",
    "bright": "brightness",
    "concise": "conciseness",
    "easy": "ease",
    "fat": "fatness",
    "old": "age",
    "rich": "richness",
    "serious": "seriousness",
    "simple": "simplicity",
}

Key = tuple[str, int]


class Synset(NamedTuple):
    file: int
    words: list[str]
    # Symbol, target, and the numbers of the two words linked, or zeros for the whole synsets.
    pointers: list[tuple[str, Key, int, int]]


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.synsets: dict[Key, Synset] = {}
        self.senses: dict[str, dict[str, list[Key]]] = {part: {} for part in PARTS}
        for part, name in PARTS.items():
            for row in self.rows(f"data.{name}"):
                end = 4 + 2 * int(row[3], 16)
                links = [row[end + 1 + 4 * i : end + 5 + 4 * i] for i in range(int(row[end]))]
                self.synsets[part, int(row[0])] = Synset(
                    int(row[1]),
                    [re.sub(r"\(\w+\)$", "", word) for word in row[4:end:2]],
                    [
                        (s, (p.replace("s", "a"), int(o)), int(w[:2], 16), int(w[2:], 16))
                        for s, o, p, w in links
                    ],
                )
            for row in self.rows(f"index.{name}"):
                self.senses[part][row[0]] = [(part, int(o)) for o in row[-int(row[2]) :]]
        self.counts: Counter[tuple[str, str]] = Counter()
        for key, _, count in self.rows("cntlist.rev"):
            word, code = key.split("%")
            self.counts[word, " nvara"[int(code[0])]] += int(count)

    def rows(self, name: str) -> list[list[str]]:
        lines = (self.folder / name).read_text("utf-8").splitlines()
        return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]

    def words(self, part: str) -> dict[str, list[Key]]:
        """Single common words, with their senses, commonest first."""
        found = {
            word: [key for key in keys if word in self.synsets[key].words]
            for word, keys in self.senses[part].items()
            if word.isalpha()
        }
        return {word: keys for word, keys in found.items() if keys}

    def linked(self, key: Key, symbol: str) -> list[Key]:
        return [target for s, target, _, _ in self.synsets[key].pointers if s == symbol]

    def related(self, word: str, key: Key, symbol: str, part: str) -> list[str]:
        """The words that this one word of a synset points to."""
        synset = self.synsets[key]
        return [
            self.synsets[target].words[to - 1]
            for s, target, source, to in synset.pointers
            if s == symbol and target[0] == part and synset.words[source - 1] == word
        ]

    def head(self, key: Key) -> Key:
        """The centre of an adjective's cluster. Only centres have antonyms."""
        return key if self.linked(key, "!") else (self.linked(key, "&") or [key])[0]

    def ancestors(self, key: Key) -> set[Key]:
        return {key}.union(*map(self.ancestors, self.linked(key, "@")))


def graded(net: WordNet) -> dict[str, str]:
    forms = {}
    for word, keys in net.words("a").items():
        short = len(re.findall("[aeiouy]+", word.removesuffix("e"))) <= 2
        if short and not net.linked(keys[0], "\\") and not re.search(r"[^aeiou]y$|\w{3}ed$", word):
            forms |= {word.removesuffix("e") + ending: word for ending in ("er", "est")}
    for name in ("adv.exc", "adj.exc"):
        forms |= {row[0]: row[1] for row in net.rows(name)}

    def is_form(form: str, base: str) -> bool:
        """Keep "lighter", which is also a noun, but not "owner", "liver" or "modest"."""
        if not any(form in net.senses[part] for part in "nva"):
            return True
        rival = net.counts[form, "n"] + net.counts[form, "v"]
        noun = re.sub("(?<=[^aeiou])y$", "i", base) + "ness"
        return noun in net.senses["n"] and rival < net.counts[base, "a"] + net.counts[form, "a"]

    kept = {f: base for f, base in forms.items() if f != base and is_form(f, base)}
    return kept | SUPPLETIVE | {"lesser": "little"}


def adverbs(net: WordNet) -> dict[str, str]:
    found = {
        word: [adjective for key in keys for adjective in net.related(word, key, "\\", "a")]
        for word, keys in net.words("r").items()
        if word.endswith("ly") and word not in net.senses["a"]
    }
    return {word: bases[0] for word, bases in found.items() if bases} | {"well": "good"}


def attributes(net: WordNet) -> tuple[dict[str, str], dict[str, str]]:
    """Each adjective's attribute, and the name of the scale on which it is the high end."""
    concepts, scales = {}, {}
    for word, keys in net.words("a").items():
        head = net.head(keys[0])
        derived = [
            noun
            for key in keys
            for noun in net.related(word, key, "+", "n")
            if re.search("(ness|ity|[ae]nc[ey]|acy|th|ety|ion)$", noun) and noun[:3] == word[:3]
        ]
        if derived:
            scales[word] = max(derived, key=lambda noun: net.counts[noun, "n"])
            concepts[word] = scales[word]
        for concept in net.linked(head, "=")[:1]:
            name = max(net.synsets[concept].words, key=lambda noun: net.counts[noun, "n"])
            concepts[word] = name
            # Of two opposite poles, WordNet files the unmarked one first.
            if head == keys[0] == min(net.linked(concept, "=")):
                scales[word] = name
    return concepts, scales | SCALE_NAMES


def opposites(net: WordNet) -> dict[str, list[str]]:
    """Each adjective's pair of opposites, the unmarked one first. No word is in two pairs."""
    adjectives, pairs = net.words("a"), {}
    for word in sorted(adjectives, key=lambda word: (-net.counts[word, "a"], word)):
        for other in net.related(word, adjectives[word][0], "!", "a"):
            mutual = other in adjectives and word in net.related(
                other, adjectives[other][0], "!", "a"
            )
            if mutual and word not in pairs and other not in pairs:
                # Of two opposite poles, WordNet files the unmarked one first.
                pair = sorted((word, other), key=lambda each: adjectives[each][0])
                if pair[0].endswith((pair[1], "less")):
                    pair.reverse()
                pairs[word] = pairs[other] = pair
    return pairs


def polarities(net: WordNet) -> dict[str, int]:
    """Unrated adjectives take a rating from their cluster and its opposite."""
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines]
    rated = {row[0]: float(row[1]) / 4 for row in rows if row[0].isalpha()}
    rated |= {word: value for value, words in PRODUCT_QUALITIES.items() for word in words.split()}
    adjectives = net.words("a")
    votes: defaultdict[Key, list[float]] = defaultdict(list)
    for word in sorted(adjectives.keys() & rated.keys()):
        key = adjectives[word][0]
        head = net.head(key)
        votes[key].append(rated[word])
        votes[head].append(rated[word])
        for opposite in net.linked(head, "!"):
            votes[opposite].append(-rated[word])
    spread = {}
    for word, keys in adjectives.items():
        heard = votes[keys[0]] + votes[net.head(keys[0])]
        # Two silent votes keep a rating that rests on one neighbour small.
        spread[word] = sum(heard) / (len(heard) + 2)
    return {word: round(100 * x) for word, x in (spread | rated).items() if abs(x) >= 0.05}


def landmarks(net: WordNet) -> dict[str, list[str]]:
    near = defaultdict(list)
    words = {part: net.words(part) for part in "nv"}
    for name, senses in LANDMARKS.items():
        targets = {net.senses[part][word][sense] for word, part, sense in senses}
        for word, keys in words[senses[0][1]].items():
            if any(targets & net.ancestors(key) for key in keys[:2]):
                near[word].append(name)
    return near


def main(folder: Path) -> None:
    net = WordNet(folder)
    concepts, scales = attributes(net)
    first = {
        part: {word: keys[0] for word, keys in net.words(part).items()} for part in ("n", "v", "a")
    }
    filed = dict(enumerate(FILES.split() + VERB_FILES.split(), 3))
    clusters = {
        word: "relational" if net.linked(key, "\\") else net.synsets[net.head(key)].words[0]
        for word, key in first["a"].items()
    }
    tables = {
        "graded": graded(net),
        "adverb": adverbs(net),
        "attribute": concepts,
        "scale": scales,
        "opposites": opposites(net),
        "polarity": polarities(net),
        "near": landmarks(net),
        "NOUN": {w: f"noun.{filed[net.synsets[k].file]}" for w, k in first["n"].items()},
        "VERB": {w: f"verb.{filed[net.synsets[k].file]}" for w, k in first["v"].items()},
        "ADJ": {word: f"adj.{cluster}" for word, cluster in clusters.items()},
    }
    content = json.dumps(tables, sort_keys=True, separators=(",", ":")).encode()
    TABLES.write_bytes(gzip.compress(content, mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
