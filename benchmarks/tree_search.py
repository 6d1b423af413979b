"""How quickly a search by tree answers: python benchmarks/tree_search.py STORE CORPUS [MODEL]

CORPUS is a small one that MODEL has predicted, such as sample-headphones in the store that
`cmpwb demo` leaves. A temporary copy repeats its sentences, parses, trees and predictions up to
200,000 pairs, so nothing is parsed, and a pattern is as common there as in CORPUS. Times run from
Enter in Browse to the painted frame, on the clock and in this process's CPU.
"""

import asyncio
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from textual import events

from cmpwb.tui.app import WorkbenchApp
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import open_store

PAIRS = 200_000
# Each is a pattern, its view, and whether to wait for the whole search.
SEARCHES = (
    ("[*er [than [#entity]]]", None, False),
    ("[than [* [#b]]]", "between-words", False),
    ("[** [#entity]]", "pair-tree", False),
    ("[boomier [than]]", None, False),
    ("[zebra [than]]", None, True),
    ("[#entity [#entity [#entity]]]", "pair-tree", False),
)
_STEP = 1_000_000
_OF_SENTENCE = {"sentence_id": f"sentence_id + {_STEP} * copy"}
_OF_PAIR = {"pair_id": f"pair_id + {_STEP} * copy"}
_ID = {"id": f"id + {_STEP} * copy"}
_KEY = {"parse_key": "CAST(parse_key || copy AS BLOB)"}
_CHANGES = {
    "documents": _ID | {"digest": "randomblob(12)"},
    "sentences": _ID | _KEY | {"document_id": f"document_id + {_STEP} * copy"},
    "parses": _KEY,
    "mentions": _OF_SENTENCE,
    "pairs": _ID | _OF_SENTENCE,
    "pair_trees": _OF_PAIR,
    "predictions": _OF_PAIR | _OF_SENTENCE,
    "predicted_structures": _OF_SENTENCE,
}


def repeat(path: Path, name: str) -> int:
    with open_store(path) as store:
        store.run("DELETE FROM corpora WHERE id != ?", get_corpus(store, name).number)
        store.run("DELETE FROM parses WHERE parse_key NOT IN (SELECT parse_key FROM sentences)")
        copies = list(range(1, PAIRS // store.value("SELECT count(*) FROM pairs") + 1))
        for table, changes in _CHANGES.items():
            columns = [row[1] for row in store.rows(f"PRAGMA table_info({table})")]
            values = ", ".join(changes.get(column, f'"{column}"') for column in columns)
            store.run(
                f"INSERT INTO {table} SELECT {values}"
                f" FROM (SELECT value AS copy FROM json_each(?)) CROSS JOIN {table}",
                str(copies),
            )
        return store.value("SELECT count(*) FROM pairs")


async def search(app: WorkbenchApp, pattern: str, view: str | None, whole: bool) -> None:
    page, holding = app.screen, app.screen.holding
    app.pattern = "", None
    app.changed()
    while not page.rows.complete or page.rows.count < PAIRS:
        await asyncio.sleep(0.1)
    app.pattern, before = ("", view), page.rows.places
    page.action_find()
    app.changed()
    holding.typed.value = pattern
    await asyncio.sleep(0.3)
    start, used = time.perf_counter(), time.process_time()

    async def until(condition: Callable[[], object]) -> str:
        while not condition():
            await asyncio.sleep(0.02)
        painted = asyncio.Event()
        page.call_after_refresh(painted.set)
        await painted.wait()
        return f"{time.perf_counter() - start:.2f} s (CPU {time.process_time() - used:.2f})"

    app.post_message(events.Key("enter", None))
    await until(lambda: holding.search)
    if holding.search.found:
        answer = "first rows " + await until(lambda: page.rows.places not in (before, []))
    else:
        answer = "progress " + await until(lambda: True)
    if whole:
        answer += f", all {await until(lambda: holding.finished)}: {len(holding.ids):,} pairs"
    else:
        seen, used = holding.search.seen, time.process_time()
        while time.process_time() < used + 1 and not holding.finished:
            await asyncio.sleep(0.1)
        pace = (holding.search.seen - seen) / (time.process_time() - used)
        answer += f", then {pace:,.0f} pairs a CPU second"
    print(f"{pattern:<32}{view or 'any':<15}{answer}", flush=True)


async def measure(path: Path, corpus: str, model: str | None) -> None:
    app = WorkbenchApp(path, corpus=corpus, model=model)
    async with app.run_test(size=(160, 45)) as pilot:
        await pilot.pause(1)
        for each in SEARCHES:
            await search(app, *each)


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        large = Path(shutil.copy(sys.argv[1], folder))
        print(f"{repeat(large, sys.argv[2]):,} pairs, {large.stat().st_size / 1e6:.0f} MB")
        asyncio.run(measure(large, sys.argv[2], (sys.argv[3:] or [None])[0]))
