"""Output that loses nothing, whatever it is written to."""

import subprocess
import sys

import pytest

resource = pytest.importorskip("resource")

WRITER = """
import random, sys
from pathlib import Path
from cmpwb_store.errors import CmpwbError
from cmpwb.formats.output.files import replacing
from cmpwb.formats.output.workbook import write_workbook
rows = [["text"], *([random.randbytes(50).hex()] for _ in range(int(sys.argv[2])))]
try:
    with replacing(Path(sys.argv[1]), force=True) as draft:
        write_workbook(draft, {"One": rows, "Two": rows})
except CmpwbError as error:
    sys.exit(str(error))
"""


@pytest.mark.parametrize("out", ["-", "/dev/stdout"])
def test_an_export_is_appended_to_what_the_shell_opened(cmpwb, saved, out):
    cmpwb("ingest", saved("t.trees", "+1 (a)\n"), "--corpus", "t")
    path = saved("all.trees", "-1 (b)\n")
    command = cmpwb.command("export", "--corpus", "t", "--format", "trees", "--out", out)
    with path.open("ab") as file:
        subprocess.run([*command, "--jobs", "1"], stdout=file, check=True)
    assert path.read_text() == "-1 (b)\n+1 (a)\n"


@pytest.mark.parametrize("rows", [1, 30, 2000])
def test_a_full_disk_gives_one_line_and_keeps_the_old_file(saved, rows):
    path = saved("r.xlsx", "last month's")
    done = subprocess.run(
        [sys.executable, "-B", "-c", WRITER, path, str(rows)],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.stderr == f"{path} cannot be written: File too large.\n"
    assert [file.read_text() for file in path.parent.iterdir()] == ["last month's"]
