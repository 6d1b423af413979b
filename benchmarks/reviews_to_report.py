"""From real reviews to a report, beside an earlier release: processor time and memory.

    python benchmarks/reviews_to_report.py EXPORT WORK_FOLDER OTHER_CHECKOUT [REVIEWS [ROUNDS]]

EXPORT is a gzipped CSV with `product` and `text`, of which an even sample is taken, 4,000 by
default. OTHER_CHECKOUT is the source of the release to compare with. Linux only.
"""

import csv
import gzip
import sys
from pathlib import Path

from costs import side_by_side


def write_sample(export: Path, path: Path, count: int) -> None:
    with gzip.open(export, "rt", encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows[:: max(1, len(rows) // count)][:count]])


def main(export: Path, work: Path, other: Path, count: int = 4000, rounds: int = 1) -> None:
    work.mkdir(parents=True, exist_ok=True)
    sample = work / "sample.csv"
    commands = [
        ("ingest", sample, "--corpus", "c", "--subject-column", "product"),
        ("report", "--corpus", "c"),
    ]
    for size, times in ((40, 0), (count, rounds)):
        write_sample(export, sample, size)
        side_by_side(f"{size:,} reviews", other, work, commands, times)


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5, 6):
        sys.exit(__doc__)
    main(*(Path(argument).resolve() for argument in sys.argv[1:4]), *map(int, sys.argv[4:]))
