"""Accuracy of `cmpwb entails` on a file of problems with `premises`, `hypothesis` and `answer`.

python benchmarks/inference.py PROBLEMS.jsonl [--errors]
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path


def main(path: str, *flags: str) -> None:
    chosen = Path(path).read_text("utf-8").splitlines()
    command = [sys.executable, "-m", "cmpwb", "entails", "-", "--json"]
    done = subprocess.run(
        command, input="\n".join(chosen), stdout=subprocess.PIPE, encoding="utf-8", check=True
    )
    problems, results = map(json.loads, chosen), map(json.loads, done.stdout.splitlines())
    tally = Counter[str]()
    for problem, result in zip(problems, results, strict=True):
        right = result["answer"] == problem["answer"]
        tally["right"] += right
        tally['wrong "yes" or "no"'] += not right and result["answer"] != "unknown"
        tally["not understood"] += result["reason"] == "not_understood"
        tally[f'right by always answering "{problem["answer"]}"'] += 1
        if "--errors" in flags and (not right or result["reason"] == "not_understood"):
            print(problem["premises"], problem["hypothesis"], problem["answer"])
            print("   ", result["answer"], result["because"])
    for name, count in tally.items():
        print(f"{name}: {count} of {len(chosen)} ({count / len(chosen):.1%})")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
