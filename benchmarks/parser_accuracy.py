"""Tagging and attachment accuracy of a parser on a CoNLL-U file, given its gold tokens.

python benchmarks/parser_accuracy.py en_ewt-ud-dev.conllu [PARSER]
"""

import sys
import time
from pathlib import Path
from statistics import fmean

from cmpwb.formats.inputs import read
from cmpwb.formats.source import ReadOptions
from cmpwb.language.parser import Parser, Unparsed
from cmpwb_store.records import Record


def main(path: str, name: str = "bundled") -> None:
    records = [item for item in read(Path(path), ReadOptions()) if isinstance(item, Record)]
    gold = sorted((record.parse or () for record in records), key=len)
    tokens = [tuple(word.text for word in parse) for parse in gold]
    parser = Parser(name)
    started = time.process_time()
    guessed = parser.parse([Unparsed(" ".join(words), words) for words in tokens])
    seconds = time.process_time() - started
    words = [pair for both in zip(gold, guessed, strict=True) for pair in zip(*both, strict=True)]
    # As in the CoNLL 2018 shared task: punctuation counts, and relations' subtypes do not.
    tests = {
        "UPOS": lambda a, b: a.upos == b.upos,
        "lemmas": lambda a, b: a.lemma == b.lemma,
        "UAS": lambda a, b: a.head == b.head,
        "LAS": lambda a, b: (
            (a.head, a.relation.split(":")[0]) == (b.head, b.relation.split(":")[0])
        ),
    }
    print(f"{len(gold):,} sentences, {len(words) / seconds:,.0f} words a second")
    for label, test in tests.items():
        print(f"{label:7}{100 * fmean(test(*pair) for pair in words):.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
