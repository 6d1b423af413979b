"""Ingesting and predicting sentences, and one typed sentence, beside an earlier release.

    python benchmarks/sentences_to_predictions.py FILE WORK_FOLDER OTHER_CHECKOUT [COUNT [ROUNDS]]

FILE is JSON Lines, such as CompSent's, whose first 2,000 records are taken by default.
OTHER_CHECKOUT is the source of the release to compare with. Linux only.
"""

import sys
from pathlib import Path

from costs import side_by_side

SENTENCE = "The X2 is sharper than the Z5."


def main(file: Path, work: Path, other: Path, count: int = 2000, rounds: int = 1) -> None:
    work.mkdir(parents=True, exist_ok=True)
    sample, lines = work / "sample.jsonl", file.read_bytes().splitlines(keepends=True)
    commands = [("ingest", sample, "--corpus", "c"), ("predict", "--corpus", "c", "--json")]
    for chosen, times in ((lines[:40], 0), (lines[:count], rounds)):
        sample.write_bytes(b"".join(chosen))
        side_by_side(f"{len(chosen):,} sentences", other, work, commands, times)
    side_by_side("One typed sentence", other, work, [("predict", SENTENCE)], 3)


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5, 6):
        sys.exit(__doc__)
    main(*(Path(argument).resolve() for argument in sys.argv[1:4]), *map(int, sys.argv[4:]))
