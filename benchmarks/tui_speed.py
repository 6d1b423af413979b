"""How quickly the TUI answers on a large store: python benchmarks/tui_speed.py STORE [SENTENCES]

If STORE is missing it is filled with made-up sentences, parses and predictions, nine in ten with a
pair. An answer's time runs from the key to the painted frame that shows its result.
"""

import asyncio
import json
import os
import pty
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from textual import events

from cmpwb.language.parser_folder import parser_key
from cmpwb.language.sentence_component import sentences_of
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb.tui.app import WorkbenchApp
from cmpwb_store.browse import Query
from cmpwb_store.corpora import ensure_corpus
from cmpwb_store.database import open_store
from cmpwb_store.documents import Cleaned, add_documents
from cmpwb_store.identity import record_digest
from cmpwb_store.parses import add_parses
from cmpwb_store.predictions import add_predictions, add_structures
from cmpwb_store.records import Analysis, Mention, Pair, Prediction, Record, Span, Structure, Word
from cmpwb_store.sentences import load_sentences

_WORDS = [f"{a}{b}{c}" for a in "bdfgklmprst" for b in ("a", "e", "oo", "ai") for c in "bdgknprt"]
_TYPES = ["greater"] * 200 + ["less"] * 40 + ["superlative"] * 20 + ["assetive"]
_VIEWS = {
    "as read": Query(),
    "by score": Query(order="highest"),
    "errors by score": Query(errors=True, order="lowest"),
    "doubts": Query(uncertain=True),
    "entity by doubt": Query(entity="X7", order="uncertain"),
    "rare type by score": Query(predicate="assetive", order="highest"),
    "common type": Query(predicate="greater"),
    "common word by score": Query(search="the", order="highest"),
    "no match by score": Query(search="zebra", order="highest"),
}


def records(count: int, rng: random.Random) -> Iterator[Record]:
    for number in range(count):
        a, b = (f"X{n}" for n in rng.sample(range(60), 2))
        rest = " ".join(rng.choices(_WORDS, k=rng.randint(6, 20)))
        text = f"{a} is better than {b} at the {rest}"
        second = text.index(f" {b} ") + 1
        mentions = (Mention(Span(0, len(a)), a), Mention(Span(second, second + len(b)), b))
        if number % 10:
            pair = Pair(0, 1, rng.choice((0, 1, None, None)))
            yield Record(id=str(number), text=text, mentions=mentions, pairs=(pair,))
        else:
            yield Record(id=str(number), text=text, mentions=mentions[:1])


def flat_parse(text: str) -> tuple[Word, ...]:
    words, start = [], 0
    for node, word in enumerate(text.split()):
        words.append(
            Word(start, start + len(word), word, word, "X", "_", "_", (node - 1) // 2, "x")
        )
        start += len(word) + 1
    return tuple(words)


def fill(path: Path, count: int) -> None:
    rng = random.Random(0)
    made = records(count, rng)
    with open_store(path, create=True) as store:
        corpus, keys = ensure_corpus(store, "large", parser="bundled"), Pipeline().keys
        for first in range(0, count, 5000):
            batch = [next(made) for _ in range(min(5000, count - first))]
            new = {record_digest(r): Cleaned(r, r.text, sentences_of(r)) for r in batch}
            add_documents(store, corpus, new)
            sentences = load_sentences(store, range(first + 1, first + len(batch) + 1))
            add_parses(store, parser_key("bundled"), ((s, flat_parse(s.text)) for s in sentences))
            analysed = []
            for sentence in sentences:
                p = rng.betavariate(0.5, 0.5)
                predictions = (Prediction(4 * p - 2, p, int(p > 0.5)),) * len(sentence.pairs)
                found = (Structure(Span(6, 12), rng.choice(_TYPES)),)
                analysed.append((sentence, Analysis(found, predictions)))
            add_structures(store, keys.structures, [(s.number, a.structures) for s, a in analysed])
            add_predictions(store, keys.pairs, analysed, maker="none")


def command(path: Path, *words: str) -> list[str]:
    return [sys.executable, "-m", "cmpwb", f"--store={path}", *words]


def first_screen(path: Path) -> tuple[float, float]:
    """Seconds from starting the process to the first rows on a real terminal."""
    ours, theirs = pty.openpty()
    before = sum(os.times()[2:4])
    start, seen = time.perf_counter(), b""
    with subprocess.Popen(
        command(path, "tui", "--corpus=large"),
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=os.environ | {"COLUMNS": "200", "LINES": "50"},
    ) as process:
        os.close(theirs)
        while b"better than" not in seen:
            seen += os.read(ours, 1 << 16)
        took = time.perf_counter() - start
        process.kill()
    os.close(ours)
    return took, sum(os.times()[2:4]) - before


async def answer(app: WorkbenchApp, key: str | Query) -> tuple[float, float]:
    """Seconds on the clock and of this process's CPU, which a busy machine changes less."""
    rows = app.screen.rows
    while not rows.complete:
        await asyncio.sleep(0.02)
    await asyncio.sleep(0.2)
    places, cursor, start = rows.places, rows.cursor, time.perf_counter()
    used = time.process_time()
    if isinstance(key, Query):
        app.listing = key
        app.changed()
    else:
        app.post_message(events.Key(key, key if len(key) == 1 else None))
    while rows.places is places and rows.cursor == cursor:
        await asyncio.sleep(0.002)
    painted = asyncio.Event()
    rows.call_after_refresh(painted.set)
    await painted.wait()
    return time.perf_counter() - start, time.process_time() - used


def report(name: str, times: list[tuple[float, float]]) -> None:
    clock, cpu = ([1000 * each for each in column] for column in zip(*times, strict=True))
    median, used = statistics.median(clock), statistics.median(cpu)
    print(f"{name:<22} median {median:4.0f} ms, worst {max(clock):4.0f} ms, CPU {used:4.0f} ms")


async def drive(app: WorkbenchApp, when: str) -> None:
    report(f"moving{when}", [await answer(app, "down") for _ in range(10)])
    report(f"paging{when}", [await answer(app, key) for key in ["pagedown"] * 8 + ["end", "home"]])
    app.screen.search.focus()
    report(f"searching{when}", [await answer(app, key) for key in "the"])
    report(f"erasing{when}", [await answer(app, "backspace") for _ in range(3)])
    app.screen.rows.focus()


async def measure(path: Path) -> None:
    app = WorkbenchApp(path, corpus="large")
    async with app.run_test(size=(200, 50)) as pilot:
        await pilot.pause(1)
        await drive(app, "")
        times = {name: [] for name in _VIEWS}
        for name, query in [*reversed(_VIEWS.items())] * 3:
            times[name].append(await answer(app, query))
        for name, taken in times.items():
            report(name, taken)
        with tempfile.TemporaryDirectory() as folder:
            more = Path(folder) / "more.jsonl"
            texts = (record.text for record in records(100_000, random.Random()))
            more.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
            for when, words in (
                (", ingesting", ("ingest", str(more), "--corpus=more")),
                (", training", ("train", "large", "--name=bench", "--force", "--jobs=1")),
            ):
                with subprocess.Popen(command(path, *words)) as process:
                    await pilot.pause(2)
                    await drive(app, when)
                    if process.poll() is not None:
                        print(f"  {words[0]} had already ended")
                    process.kill()


if __name__ == "__main__":
    store_path = Path(sys.argv[1])
    if not store_path.exists():
        fill(store_path, int(sys.argv[2]) if len(sys.argv) > 2 else 200_000)
    report("first screen", [first_screen(store_path) for _ in range(3)])
    asyncio.run(measure(store_path))
