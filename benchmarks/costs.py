"""The time and memory that one cmpwb command takes. Linux only."""

import os
import resource
import subprocess
import sys
import time
import tomllib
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
