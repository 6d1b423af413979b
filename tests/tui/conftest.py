import json
import time
from contextlib import asynccontextmanager

import pytest

from cmpwb.tui.app import WorkbenchApp


class Driver:
    """Presses keys, waits for the work that they start, and reads the screen."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def page(self):
        return self.app.screen

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.page._compositor.render_strips())

    async def settle(self):
        await self.pilot.pause()
        while any(not worker.is_finished for worker in self.app.workers):
            await self.pilot.pause(0.02)
            await self.pilot.pause()

    async def until(self, condition):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline:
            if condition():
                return await self.settle()
            await self.pilot.pause(0.02)
        pytest.fail(self.text)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def write(self, words):
        self.app.focused.value = words
        await self.press("enter")


@pytest.fixture
def workbench():
    @asynccontextmanager
    async def run(cmpwb, size=(160, 40), **options):
        async with WorkbenchApp(cmpwb.store, **options).run_test(size=size) as pilot:
            driver = Driver(pilot)
            await driver.settle()
            yield driver

    return run


@pytest.fixture
def texts(cmpwb):
    """Ingest some sentences as the corpus `mine`, with no parse or prediction."""

    def ingest(*sentences):
        path = cmpwb.store.with_name("mine.jsonl")
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in sentences))
        cmpwb("ingest", path, "--corpus", "mine")
        return cmpwb

    return ingest
