"""Redraw the pictures in docs/ from the running product: python scripts/screenshot.py

The picture of the report needs Chromium.
"""

import asyncio
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from textual.pilot import Pilot

from cmpwb.tui.app import WorkbenchApp

ROOT = Path(__file__).parents[1]
# The two differ at the word that holds the comparison, which only a skip can get past.
SENTENCES = (
    "The Lumo 4 is twice as expensive as the Trek 300 in most shops.",
    "In dim light the Veltrix K9 is twice as sharp as the Dorimo ZX5.",
)


async def settle(pilot: Pilot[None]) -> None:
    for _ in range(3):
        await pilot.pause(0.1)
        while any(not worker.is_finished for worker in pilot.app.workers):
            await pilot.pause(0.05)


async def picture(store: Path) -> str:
    app = WorkbenchApp(store)
    async with app.run_test(size=(132, 22)) as pilot:
        await settle(pilot)
        for key in ("down", "space", "up", "3"):
            await pilot.press(key)
            await settle(pilot)
        shared = app.screen.shown.compared.shared
        skipping = [i for i, each in enumerate(shared) if each.skipped_a and "twice" in each.text]
        await pilot.press(*["down"] * max(skipping, key=lambda i: len(shared[i].nodes_a)))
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

    store, text, report = folder / "cmpwb.db", folder / "reviews.txt", folder / "k9.html"
    text.write_text("\n".join(SENTENCES))
    cmpwb("ingest", text, "--corpus=cameras")
    svg = self_contained(asyncio.run(picture(store)))
    (ROOT / "docs" / "compare.svg").write_text(svg, encoding="utf-8")
    cmpwb(
        "ingest", ROOT / "sample_corpora/reviews.csv", "--corpus=shop", "--subject-column=product"
    )
    cmpwb("report", "--corpus=shop", "K9", "--out", report)
    photograph(report)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
