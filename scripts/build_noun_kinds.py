"""Rebuild the table of what each noun is a kind of, from WordNet 3.0.

apt-get install wordnet-base
python scripts/build_noun_kinds.py /usr/share/wordnet
"""

import gzip
import json
import sys
from pathlib import Path

from build_lexicon import FILES, Key, WordNet

from cmpwb.language.noun_kinds import TABLE


def main(folder: Path) -> None:
    net = WordNet(folder)
    first = {word: keys[0] for word, keys in net.senses["n"].items() if word.isalpha()}

    def above(key: Key) -> list[Key]:
        """Its first hypernym. A named thing is an instance of its kind."""
        return (net.linked(key, "@") + net.linked(key, "@i"))[:1]

    def name(key: Key) -> str:
        """The first word of a sense, numbered as in WordNet unless it is that word's first."""
        word = net.synsets[key].words[0].lower()
        number = net.senses["n"][word].index(key) + 1
        return word if number == 1 else f"{word}.{number}"

    def stem_count(word: str) -> int:
        return sum(net.counts[stem, "n"] for stem in (word[:-1], word[:-2], word[:-3] + "y"))

    reached = set(first.values())
    new = reached
    while new := {parent for key in new for parent in above(key)} - reached:
        reached |= new
    places = {key: place for place, key in enumerate(sorted(reached))}
    files = dict(enumerate(FILES.split(), 3))
    unplural = {
        word: word
        for word in first
        if word.endswith("ss") or (word[-1] == "s" and net.counts[word, "n"] > stem_count(word))
    }
    irregular = {row[0]: row[1] for row in net.rows("noun.exc") if row[1] in first}
    table = {
        "names": list(map(name, places)),
        "above": [next((places[parent] for parent in above(key)), -1) for key in places],
        "files": [f"noun.{files[net.synsets[key].file]}" for key in places],
        "senses": {word: places[key] for word, key in first.items()},
        "plurals": unplural | irregular,
    }
    content = json.dumps(table, sort_keys=True, separators=(",", ":")).encode()
    TABLE.write_bytes(gzip.compress(content, mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
