"""The time and memory that cmpwb's commands take, alone or beside another release. Linux only."""

import os
import resource
import statistics
import subprocess
import sys
import time
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parents[1]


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
    # Any release's checkout will do: its own pyproject.toml says where the command is.
    project = tomllib.loads((checkout / "pyproject.toml").read_text())["project"]
    start = f"from {project['scripts']['cmpwb'].partition(':')[0]} import main; main()"
    roots = [checkout, *(checkout / root for root in ("kernels", "store", "workbench"))]
    command = list(map(str, (sys.executable, "-c", start, "--store", store, *arguments)))
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, roots))}
    before, started, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter(), 0
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, cwd=checkout, env=environment
    ) as process:
        while process.poll() is None:
            peak = max(peak, resident(process.pid))
            time.sleep(0.02 + (time.perf_counter() - started) / 1000)
    if process.returncode:
        sys.exit(f"{command} failed")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Cost(sum(after[:2]) - sum(before[:2]), time.perf_counter() - started, peak)


def side_by_side(
    title: str, other: Path, work: Path, commands: Sequence[Sequence[object]], rounds: int
) -> None:
    """Run the commands on a new store, in this checkout and the other by turns, and print medians.

    With no `rounds` they run once and nothing is printed, which compiles what an installation has.
    """
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(work / "bytecode")
    runs: dict[str, list[list[Cost]]] = {"This release": [], "The other": []}
    for _ in range(rounds or 1):
        for name, checkout in zip(runs, (HERE, other), strict=True):
            for old in work.glob("timed.db*"):
                old.unlink()
            runs[name].append([run(checkout, work / "timed.db", *each) for each in commands])
    if not rounds:
        return
    totals = [[sum(cost.processor for cost in costs) for costs in own] for own in runs.values()]
    ratios = [ours / theirs for ours, theirs in zip(*totals, strict=True)]
    print(
        f"{title}: {statistics.median(ratios):.2f} of the other's processor time "
        f"({min(ratios):.2f} to {max(ratios):.2f} in {rounds} rounds)."
    )
    for (name, own), total in zip(runs.items(), totals, strict=True):
        parts = ", ".join(
            f"{command[0]} {statistics.median(cost.processor for cost in costs):.1f}"
            for command, costs in zip(commands, zip(*own, strict=True), strict=True)
        )
        wall = statistics.median(sum(cost.wall for cost in costs) for costs in own)
        memory = max(cost.memory for costs in own for cost in costs)
        print(
            f"  {name}: {statistics.median(total):.1f} s ({parts}), {wall:.1f} s by the clock on "
            f"{os.cpu_count()} cores, {memory / 1e9:.2f} GB at most.",
            flush=True,
        )
