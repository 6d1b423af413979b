"""From real reviews to a report, beside an earlier release: processor time and memory.

    python benchmarks/reviews_to_report.py EXPORT WORK_FOLDER OTHER_CHECKOUT [REVIEWS]

EXPORT is a gzipped CSV with `product` and `text`, of which an even sample is taken, 4,000 by
default. OTHER_CHECKOUT is the source of the release to compare with. Linux only.
"""

import csv
import gzip
import os
import statistics
import sys
from pathlib import Path

from costs import HERE, run

SENTENCE = "The X2 is sharper than the Z5."


def write_sample(export: Path, path: Path, count: int) -> None:
    with gzip.open(export, "rt", encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows[:: max(1, len(rows) // count)][:count]])


def main(export: Path, work: Path, other: Path, count: int) -> None:
    work.mkdir(parents=True, exist_ok=True)
    sample, store, totals = work / "sample.csv", work / "timed.db", {}
    write_sample(export, sample, count)
    for name, checkout in (("This", HERE), ("The other", other)):
        for old in work.glob("timed.db*"):
            old.unlink()
        costs = [
            run(checkout, store, "ingest", sample, "--corpus", "c", "--subject-column", "product"),
            run(checkout, store, "report", "--corpus", "c"),
        ]
        totals[name] = sum(cost.processor for cost in costs)
        print(
            f"{name} release: {totals[name]:.1f} s of processor time ({costs[0].processor:.1f} to "
            f"ingest), {sum(cost.wall for cost in costs):.0f} s in all on {os.cpu_count()} cores, "
            f"{max(cost.memory for cost in costs) / 1e9:.2f} GB at most.",
            flush=True,
        )
    print(f"{count:,} reviews take {totals['This'] / totals['The other']:.2f} of the time.")
    typed = ((other, "predict"), (HERE, "predict"), (HERE, "claims"))
    rounds = [[run(*job[:1], store, job[1], SENTENCE).wall for job in typed] for _ in range(3)]
    theirs, predict, claims = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"One typed sentence: the other's predict {theirs:.1f} s; our predict {predict:.1f} s "
        f"({predict / theirs:.2f}); our claims {claims:.1f} s ({claims / theirs:.2f})."
    )


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    paths = (Path(argument).resolve() for argument in sys.argv[1:4])
    main(*paths, int(sys.argv[4]) if sys.argv[4:] else 4000)
