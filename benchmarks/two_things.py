"""How often `predict` and `claims` are right about two things in one sentence, with no list.

    python benchmarks/two_things.py [SENTENCES.jsonl]

Each line has a `text`, the things `a` and `b`, a `kind`, whether the two are `compared`, and which
is `favoured`: "a", "b", "both" or null. The default is benchmarks/labels/two-things.jsonl.
"""

import json
import sys
from collections import Counter
from pathlib import Path

import cmpwb

SENTENCES = Path(__file__).parent / "labels" / "two-things.jsonl"
FAVOURED = {(True, False): "a", (False, True): "b", (True, True): "both", (False, False): None}


def names(side: cmpwb.Party, thing: str) -> bool:
    words, wanted = (set(each.lower().split()) for each in (side.text or "?", thing))
    return words <= wanted or wanted <= words


def main(path: Path) -> None:
    cases = [json.loads(line) for line in path.read_bytes().splitlines()]
    nlp, wrong = cmpwb.load(), {"compared": Counter[str](), "favoured": Counter[str]()}
    for case in cases:
        doc, ways = nlp(case["text"]), [(case["a"], case["b"]), (case["b"], case["a"])]
        pairs = [(pair.a, pair.b) for pair in doc.pairs if pair.compared]
        wins = [(claim.first, claim.second) for claim in doc.claims if claim.relation == "beats"]
        compared, won = (
            tuple(any(all(map(names, sides, way)) for sides in found) for way in ways)
            for found in (pairs, wins)
        )
        for question, answer in (("compared", any(compared)), ("favoured", FAVOURED[won])):
            if answer != case[question]:
                wrong[question][case["kind"]] += 1
                print(f"{question} {answer}: {case['text']}", file=sys.stderr)
    for question, kinds in wrong.items():
        print(f"{question}: {len(cases) - kinds.total()} of {len(cases)}. Wrong: {dict(kinds)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else SENTENCES)
