"""From real reviews to a report, beside an earlier release: processor time and memory.

    python benchmarks/reviews_to_report.py EXPORT WORK_FOLDER OTHER_CHECKOUT [REVIEWS]

EXPORT is a gzipped CSV with `product` and `text`, of which an even sample is taken, 4,000 by
default. OTHER_CHECKOUT is the source of the release to compare with. Linux only.
"""

import csv
import gzip
import os
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parents[1]
SENTENCE = "The X2 is sharper than the Z5."


class Cost(NamedTuple):
    processor: float
    wall: float
    memory: int


def resident(pid: int) -> int:
    """Bytes in memory for a process and its descendants."""
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    except OSError:
        return 0
    return 4096 * pages + sum(resident(int(child)) for child in children)


def run(checkout: Path, store: Path, *arguments: object) -> Cost:
    command = list(map(str, (sys.executable, "-m", "workbench", "--store", store, *arguments)))
    before, started, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=checkout) as process:
        while process.poll() is None:
            peak = max(peak, resident(process.pid))
            time.sleep(0.02)
    if process.returncode:
        sys.exit(f"{command} failed")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Cost(sum(after[:2]) - sum(before[:2]), time.perf_counter() - started, peak)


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
