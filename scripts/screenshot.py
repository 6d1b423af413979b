"""Redraw docs/compare.svg from the running TUI: python scripts/screenshot.py"""

import asyncio
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from textual.pilot import Pilot

from workbench.tui.app import Workbench

PICTURE = Path(__file__).parents[1] / "docs" / "compare.svg"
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
    app = Workbench(store)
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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path, text = Path(folder) / "cmpwb.db", Path(folder) / "reviews.txt"
        text.write_text("\n".join(SENTENCES))
        cmpwb = [sys.executable, "-m", "workbench", f"--store={path}"]
        subprocess.run([*cmpwb, "ingest", str(text), "--corpus=cameras"], check=True)
        PICTURE.write_text(self_contained(asyncio.run(picture(path))), encoding="utf-8")
