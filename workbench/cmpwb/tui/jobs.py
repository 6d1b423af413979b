"""Long work, as a `cmpwb` process: it can be stopped at once, and it leaves the screen free."""

import asyncio
import json
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cmpwb_store.errors import CmpwbError


@dataclass
class Job:
    """`commands` are what would follow `cmpwb --store PATH`. They run in turn."""

    title: str
    commands: Sequence[Sequence[str]]
    stage: str = "Starting"
    done: int = 0
    total: int | None = None

    async def run(self, store: Path, changed: Callable[[], None]) -> str:
        """The last command's standard output. Cancelling the task ends the process."""
        output = ""
        for command in self.commands:
            process = await asyncio.create_subprocess_exec(
                # -P keeps a folder of the user's, such as ./store, from hiding our packages.
                *(sys.executable, "-P", "-m", "cmpwb", f"--store={store}", "--progress=json"),
                *command,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.PIPE,
                limit=1 << 24,
            )
            assert process.stdout and process.stderr
            try:
                printed, said, code = await asyncio.gather(
                    process.stdout.read(), self._follow(process.stderr, changed), process.wait()
                )
            finally:
                # Every write to the store is a transaction, so nothing finished is lost.
                with suppress(ProcessLookupError):
                    process.kill()
                await process.wait()
            if code:
                raise CmpwbError(said.removeprefix("Error: ") or f"It ended with status {code}.")
            output = printed.decode(errors="replace")
        return output

    async def _follow(self, lines: asyncio.StreamReader, changed: Callable[[], None]) -> str:
        """Take in the progress, and give the last line that was anything else."""
        said = ""
        async for raw in lines:
            line = raw.decode(errors="replace").strip()
            if line.startswith('{"stage"'):
                self.stage, self.done, self.total = json.loads(line).values()
                changed()
            else:
                said = line or said
        return said
