"""How often a carelessly typed text gives just the expected win between two listed products."""

import json
from pathlib import Path

import cmpwb
from cmpwb.formats.exports.entity_file import read_entities

LABELS = Path(__file__).parent / "labels"


def main() -> None:
    listed = read_entities(LABELS / "typed-text-products.txt")
    nlp = cmpwb.load(entities=listed)
    lines = (LABELS / "typed-text.jsonl").read_text(encoding="utf-8").splitlines()
    right = 0
    for case in map(json.loads, lines):
        claims = nlp(case["text"]).claims
        wins = {(c.first.entity, c.second.entity) for c in claims if c.relation == "beats"}
        wins = {win for win in wins if all(name in listed for name in win)}
        expected = case["expect"]
        if wins == ({(expected["winner"], expected["loser"])} if expected else set()):
            right += 1
        else:
            print(f"{case['kind']}: {case['text']!r} gave {sorted(wins)}")
    print(f"{right} of {len(lines)}")


if __name__ == "__main__":
    main()
