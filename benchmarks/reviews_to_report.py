"""From a file of reviews to a report: time, memory, and what the cheap first pass saves.

    python benchmarks/reviews_to_report.py CORPORA_FOLDER WORK_FOLDER [REVIEWS ...]

Each review has four sentences from the public corpora, varied so that none repeats, and one
sentence in twenty names two products. The default sizes are 20,000 and 200,000. Linux only.
"""

import csv
import json
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from workbench.catalogue.mentions import MentionFinder
from workbench.text.sentences import split_sentences

BRANDS = ("Veltrix", "Orvane", "Kestrow", "Dorimo", "Halvik", "Pellucor")
PRODUCTS = [f"{brand} {brand[0]}Q{number}" for brand in BRANDS for number in (15, 25, 35, 45, 55)]
SAMPLE = 10_000


def sentences(corpora: Path) -> Iterator[str]:
    rng = random.Random(0)
    finder = MentionFinder({})

    def whole(text: str) -> bool:
        plain = text[0].isalnum() and text[-1] in ".!?" and len(text.split()) > 4
        return plain and len(list(split_sentences(f"{text} Then"))) == 2 and not finder.find(text)

    with (corpora / "compsent" / "train.jsonl").open() as file:
        paired = [record for record in map(json.loads, file) if whole(record["text"])]
    camera = (corpora / "camera" / "coqe-train.txt").read_text().splitlines()
    ewt = (corpora / "ewt" / "en_ewt-ud-train.conllu").read_text().splitlines()
    texts = [line.split("\t")[0].strip() for line in camera if "\t" in line]
    texts += [line.removeprefix("# text = ") for line in ewt if line.startswith("# text = ")]
    plain = list(filter(whole, texts))
    adverbs = sorted({word for text in plain for word in re.findall(r"\b[a-z]{4,}ly\b", text)})
    seen: set[int] = set()
    while True:
        if len(seen) % 20:
            words = rng.choice(plain).split()
            words.insert(rng.randrange(1, len(words)), rng.choice(adverbs))
            text = " ".join(words)
        else:
            record = rng.choice(paired)
            text = record["text"]
            for mention, name in zip(
                record["mentions"][::-1], rng.sample(PRODUCTS, 2), strict=True
            ):
                text = text[: mention["start"]] + name + text[mention["end"] :]
        if hash(text) not in seen:
            seen.add(hash(text))
            yield text


def write_reviews(path: Path, corpora: Path, count: int) -> None:
    source = sentences(corpora)
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["review_id", "stars", "review"])
        table.writerows([f"R{n}", n % 5 + 1, " ".join(islice(source, 4))] for n in range(count))


def resident(pid: int) -> int:
    """Bytes in memory for a process and its descendants."""
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    except OSError:
        return 0
    return 4096 * pages + sum(resident(int(child)) for child in children)


def run(store: Path, *arguments: object) -> tuple[float, int]:
    """Seconds and peak memory of one command."""
    command = [sys.executable, "-m", "workbench", "--store", store, *arguments]
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, resident(process.pid))
            time.sleep(0.2)
    if process.returncode:
        sys.exit(f"{command} failed")
    return time.perf_counter() - started, peak


def fresh_store(work: Path, name: str) -> Path:
    for old in work.glob(f"{name}.db*"):
        old.unlink()
    return work / f"{name}.db"


def main(corpora: Path, work: Path, sizes: list[int]) -> None:
    work.mkdir(parents=True, exist_ok=True)
    products = work / "products.txt"
    products.write_text("\n".join(PRODUCTS))
    corpus = ("--corpus", "reviews")

    write_reviews(work / "sample.csv", corpora, SAMPLE // 4)
    parsing = {}
    for jobs in (1, 2):
        store = fresh_store(work, "sample")
        run(store, "ingest", work / "sample.csv", *corpus, "--entities", products, "--no-parse")
        parsing[jobs] = run(store, "parse", *corpus, "--all", "--jobs", jobs)[0]
    print(
        f"Parsing {SAMPLE:,} sentences: {parsing[1]:.0f} s with one worker, "
        f"{parsing[2]:.0f} s with two: {parsing[1] / parsing[2]:.2f} times as fast.",
        flush=True,
    )

    totals = []
    for size in sizes:
        reviews, store = work / f"reviews-{size}.csv", fresh_store(work, f"reviews-{size}")
        write_reviews(reviews, corpora, size)
        ingesting = run(store, "ingest", reviews, *corpus, "--entities", products)
        reporting = run(store, "report", *corpus, "--out", work / f"{size}.html", "--force")
        totals.append(ingesting[0] + reporting[0])
        everything = parsing[2] * 4 * size / SAMPLE
        print(
            f"{size:,} reviews: ingest {ingesting[0]:.0f} s + report {reporting[0]:.0f} s, "
            f"{max(ingesting[1], reporting[1]) / 1e9:.2f} GB at most, a store of "
            f"{store.stat().st_size / 1e6:,.0f} MB. At the sample's rate, parsing every sentence "
            f"would take {everything:,.0f} s: {everything / totals[-1]:.1f} times as long.",
            flush=True,
        )
    print(f"The largest took {totals[-1] / totals[0]:.1f} times as long as the smallest.")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]), list(map(int, sys.argv[3:])) or [20_000, 200_000])
