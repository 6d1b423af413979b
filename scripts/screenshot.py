"""Redraw the pictures in docs/ from the running product: python scripts/screenshot.py

The picture of the report needs Chromium.
"""

import asyncio
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path

from playwright.sync_api import sync_playwright
from textual.pilot import Pilot

from cmpwb.tui.app import WorkbenchApp
from cmpwb.tui.widgets.reasons import Reasons

ROOT = Path(__file__).parents[1]
# The first is explained. The two differ at the word that compares, which only a skip can get past.
SENTENCES = (
    "In dim light the Veltrix K9 is twice as sharp as the Dorimo ZX5.",
    "The Lumo 4 is twice as expensive as the Trek 300 in most shops.",
)
_TREE_VIEWS = ("pair-tree", "sided-tree", "path-words")


async def settle(pilot: Pilot[None]) -> None:
    for _ in range(3):
        await pilot.pause(0.1)
        while any(not worker.is_finished for worker in pilot.app.workers):
            await pilot.pause(0.05)


async def press(pilot: Pilot[None], *keys: str) -> None:
    for key in keys:
        await pilot.press(key)
        await settle(pilot)


async def why(pilot: Pilot[None]) -> None:
    """On the strongest fragment of a grammatical tree that joins words, with a skip if one has."""
    await press(pilot, "2", "d", "d")
    reasons = pilot.app.screen.query_one(Reasons)
    explained = reasons.explanation.fragments

    def merit(place: int) -> tuple[bool, bool, bool, float]:
        each = explained.contributions[place]
        worded = each.value > 0 and len(explained.words(each)) > 1
        return explained.views[each.part] in _TREE_VIEWS, worded, bool(each.skipped), each.value

    reasons.fragments.move_to(max(range(min(40, len(explained.contributions))), key=merit))


async def compare(pilot: Pilot[None]) -> None:
    await press(pilot, "down", "space", "up", "3")
    page = pilot.app.screen
    texts = [each.text for each, _ in page.rows]
    page.shared.move_to(next(n for n, text in enumerate(texts) if "* " in text and "twice" in text))


async def picture(
    store: Path, size: tuple[int, int], pose: Callable[[Pilot[None]], Awaitable[None]]
) -> str:
    app = WorkbenchApp(store, corpus="cameras")
    async with app.run_test(size=size) as pilot:
        await settle(pilot)
        await pose(pilot)
        app.clear_notifications()
        await settle(pilot)
        return app.export_screenshot(title="cmpwb tui")


def self_contained(svg: str) -> str:
    """With the reader's own fonts, and with spaces that every renderer keeps."""
    svg = re.sub(r"@font-face \{.*?\}|<!--.*?-->", "", svg, flags=re.S)
    svg = svg.replace("Fira Code", "DejaVu Sans Mono, Menlo, Consolas")
    return svg.replace("<svg ", '<svg xml:space="preserve" ', 1)


def photograph(report: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1060, "height": 715})
        page.goto(report.as_uri())
        page.screenshot(path=ROOT / "docs" / "report.png")


def main(folder: Path) -> None:
    def cmpwb(*words: object) -> None:
        command = (sys.executable, "-m", "cmpwb", f"--store={store}", *words)
        subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)

    store, records, report = folder / "cmpwb.db", folder / "cameras.jsonl", folder / "k9.html"
    own = [json.dumps({"id": f"shown-{n}", "text": text}) for n, text in enumerate(SENTENCES)]
    # The samples give the nearest labelled pairs, and say which fragments are rare.
    samples = (ROOT / "sample_corpora/cameras.jsonl").read_text(encoding="utf-8")
    records.write_text("\n".join([*own, samples]), encoding="utf-8")
    cmpwb("ingest", records, "--corpus=cameras")
    for pose, size in ((why, (144, 38)), (compare, (144, 24))):
        svg = self_contained(asyncio.run(picture(store, size, pose)))
        (ROOT / "docs" / f"{pose.__name__}.svg").write_text(svg, encoding="utf-8")
    cmpwb(
        "ingest", ROOT / "sample_corpora/reviews.csv", "--corpus=shop", "--subject-column=product"
    )
    cmpwb("report", "--corpus=shop", "K9", "--out", report)
    photograph(report)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
