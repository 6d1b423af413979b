"""How time and memory grow with a corpus.

    python benchmarks/scale.py STORE WORK_FOLDER TIMES...

STORE holds real reviews that `cmpwb claims` has read. For each of TIMES, they are all written that
often to one export, each copy with its own id and a last sentence of its own, and ingested. Reading
ten copies would take hours, so all but 2,000 reviews are given the claims of their originals, and
the product reads those 2,000. Linux only.
"""

import csv
import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from costs import HERE, run

UNREAD = 2000
GROUPS = 3000
COLUMNS = ("brand", "date", "stars")


def write_export(source: Path, path: Path, times: int) -> int:
    with closing(sqlite3.connect(source)) as db, path.open("w", encoding="utf-8") as file:
        rows = db.execute("SELECT id, subject, full_text, meta FROM documents").fetchall()
        writer = csv.writer(file)
        writer.writerow(["id", "product", "text", "shop", *COLUMNS])
        for copy in range(times):
            for number, subject, text, meta in rows:
                ending = f"\n\nThis was order {copy}." if copy else ""
                cells = map(json.loads(meta).get, COLUMNS)
                shop = f"shop {number % GROUPS}"
                writer.writerow([f"{number}-{copy}", subject, text + ending, shop, *cells])
    return len(rows) * times


def copy_claims(source: Path, store: Path, reviews: int) -> None:
    with closing(sqlite3.connect(store)) as db, db:
        db.execute("ATTACH ? AS source", (str(source),))
        db.execute(
            "INSERT INTO layers SELECT d.id, layer, model, fingerprint, value FROM documents d"
            " JOIN source.layers ON document_id = CAST(source_id AS INTEGER) WHERE d.id % ?",
            (reviews // UNREAD,),
        )


def main(source: Path, work: Path, sizes: list[int]) -> None:
    work.mkdir(parents=True, exist_ok=True)
    for times in sizes:
        export, store = work / f"{times}.csv", work / f"{times}.db"
        for old in work.glob(f"{times}.db*"):
            old.unlink()
        reviews = write_export(source, export, times)
        steps = {
            "ingest": ("ingest", export, "--subject-column", "product"),
            f"read {UNREAD:,} more": ("claims", "--quiet", "--jobs", 1),
            "first report": ("report",),
            "report": ("report",),
            f"report by {GROUPS:,} groups": ("report", "--by", "shop", "--json"),
            "report as a page": ("report", "--out", work / f"{times}.html", "--force"),
        }
        for name, step in steps.items():
            cost = run(HERE, store, *step, "--corpus", "all")
            print(
                f"{reviews:,} reviews, {name}: {cost.processor:.1f} s of processor time, "
                f"{cost.memory / 1e9:.2f} GB",
                flush=True,
            )
            if name == "ingest":
                copy_claims(source, store, reviews)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), list(map(int, sys.argv[3:])))
