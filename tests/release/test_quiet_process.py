"""What a process of ours leaves behind, and how it ends when it is disturbed."""

import os
import signal
import subprocess
import sys

import pytest

from cmpwb.formats.output.files import replacing

WATCH = """
import os, sys

class Watch:
    def find_spec(self, name, *_):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"))
            if os.environ.get("ORT_DISABLE_TELEMETRY") != "1":
                os._exit(1)

sys.meta_path.insert(0, Watch())
"""
INTERRUPT = """
import os, runpy, signal, sys

class Interrupt:
    def find_spec(self, name, *_):
        if name == sys.argv[-1]:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise ImportError("as a compiled library says it")

sys.meta_path.insert(0, Interrupt())
runpy.run_module("cmpwb", run_name="__main__")
"""


def python(code, *arguments, **options):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


@pytest.mark.parametrize(
    "code",
    [
        "import cmpwb; cmpwb.load()('The X2 is sharper than the Z5.').claims",
        # A worker process, ours or Dask's, starts by unpickling a component.
        "import pickle; pickle.loads(b'ccmpwb.reader.reader\\nReader\\n.'); import onnxruntime",
    ],
)
def test_telemetry_is_off_before_onnxruntime_is_imported(tmp_path, code):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_"))}
    done = python(WATCH + code, env=inherited | {"HOME": str(tmp_path)})
    assert (done.returncode, set(done.stdout.split())) == (0, {"1"}), done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("library", ["typer", "sqlite_utils"])
def test_ctrl_c_during_an_import_ends_quietly(cmpwb, library):
    done = python(INTERRUPT, "report", "--corpus", library)
    assert (done.returncode, done.stderr) == (130, "")


def test_closed_streams(cmpwb, tmp_path):
    (tmp_path / "in.txt").write_text("The X2 is sharper than the Z5.\n")
    done = cmpwb.process(
        "ingest", "in.txt", "--corpus", "c", preexec_fn=lambda: os.closerange(0, 2)
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert cmpwb.json("corpora", "list")[0]["documents"] == 1


def test_a_kill_while_writing_leaves_no_draft(tmp_path):
    target = tmp_path / "out.csv"
    target.write_text("old")
    code = (
        "import os, sys, pathlib; from cmpwb.formats.output.files import replacing\n"
        "with replacing(pathlib.Path(sys.argv[1]), force=True) as draft:\n"
        "    draft.write_text('half'); os.kill(os.getpid(), 9)"
    )
    assert python(code, target).returncode == -signal.SIGKILL
    assert target.read_text() == "old"
    assert sys.platform != "linux" or list(tmp_path.iterdir()) == [target]
    (tmp_path / ".out.csv.99999999.part").write_text("left where every file needs a name")
    with replacing(target, force=True) as draft:
        draft.write_text("new")
    assert (list(tmp_path.iterdir()), target.read_text()) == ([target], "new")
