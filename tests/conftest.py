import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings
from typer.testing import CliRunner

from cmpwb.cli.main import app

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A shell starts its background jobs deaf to Ctrl-C, and some tests send it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora, which is kept beside the checkout and may be absent."""
    folder = Path(__file__).parents[2] / "shared" / "corpora"
    if not folder.is_dir():
        pytest.skip("the public corpora are not here")
    return folder


class Cmpwb:
    """The command line on one store. Calls run in this process, so the parser loads once."""

    def __init__(self, store):
        self.store = store

    def __call__(self, *arguments):
        """Standard output. A user's error is raised as CmpwbError or KernelError."""
        result = CliRunner().invoke(app, self._words(arguments), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        self.stderr = result.stderr
        return result.stdout

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json"))

    def lines(self, *arguments):
        return [json.loads(line) for line in self(*arguments, "--json").splitlines()]

    def command(self, *arguments):
        return [sys.executable, "-m", "cmpwb", *self._words(arguments)]

    def process(self, *arguments, **options):
        """A real process, for exit codes, pipes and limits."""
        return subprocess.run(
            self.command(*arguments), capture_output=True, text=True, check=False, **options
        )

    def _words(self, arguments):
        return ["--store", *map(str, (self.store, *arguments))]


@pytest.fixture
def cmpwb(tmp_path, monkeypatch):
    """The command line on an empty store, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return Cmpwb(tmp_path / "cmpwb.db")


@pytest.fixture(scope="session")
def demo_store(request, tmp_path_factory):
    """The store that `cmpwb demo` leaves. All processes of a run share it: copy it to write."""
    folder = tmp_path_factory.getbasetemp()
    store = (folder.parent if hasattr(request.config, "workerinput") else folder) / "demo.db"
    with FileLock(store.with_suffix(".lock")):
        if not store.exists():
            run = Cmpwb(tmp_path_factory.mktemp("demo") / "cmpwb.db")
            run("demo")
            run.store.rename(store)
    return store


@pytest.fixture
def demo(cmpwb, demo_store):
    """The command line on a private copy of the demo's store."""
    shutil.copy(demo_store, cmpwb.store)
    return cmpwb


@pytest.fixture(scope="session")
def run_on():
    """Gives the command line on any store."""
    return Cmpwb
