"""The wheel, unpacked outside the checkout, read-only, with no home folder to cache in."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SCRIPT = """
import pathlib, kernels, store, workbench
import cmpwb
from cmpwb.pipeline.samples import FOLDER
from cmpwb_kernels import Tree

assert kernels.MINE and store.MINE and workbench.MINE and len(Tree.parse("(a (b))")) == 2
assert cmpwb.load()("Much quieter than my old Civic.", subject="Mazda 3").claims
print(pathlib.Path(cmpwb.__file__).parents[1])
print(FOLDER)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs setpriv")
def test_the_wheel_predicts_from_a_read_only_folder(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "build", "*.db")
    )
    build = [
        "wheel",
        "--quiet",
        "--no-deps",
        "--no-build-isolation",
        "--wheel-dir",
        tmp_path,
        source,
    ]
    subprocess.run([sys.executable, "-m", "pip", *build], check=True)
    [wheel] = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 100_000_000
    zipfile.ZipFile(wheel).extractall(site)
    homes = {
        "kernels/cmpwb_kernels": "cmpwb_kernels",
        "store/cmpwb_store": "cmpwb_store",
        "workbench/cmpwb": "cmpwb",
        "sample_corpora": "cmpwb/samples",
    }
    for folder, home in homes.items():
        files = [p.relative_to(source / folder) for p in (source / folder).rglob("*.*")]
        assert files and [path for path in files if not (site / home / path).exists()] == []
    assert [path.name for path in site.iterdir() if not path.name.startswith("cmpwb")] == []

    # The user's own modules have the names of our folders.
    own = tmp_path / "own"
    own.mkdir()
    for name in ("store", "workbench", "kernels", "sample_corpora"):
        (own / f"{name}.py").write_text("MINE = True")
    (own / "script.py").write_text(SCRIPT)

    subprocess.run(["chmod", "-R", "a-w", site], check=True)
    # Root ignores permissions unless it gives up the right to.
    plain = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    environment = {"PATH": os.environ["PATH"], "PYTHONPATH": str(site), "HOME": str(site)}

    def run(*arguments):
        command = [*plain, sys.executable, *arguments]
        return subprocess.check_output(command, cwd=site, env=environment, text=True)

    try:
        assert run(own / "script.py").splitlines() == [str(site), str(site / "cmpwb/samples")]
        assert run("-m", "cmpwb", "--version").startswith("cmpwb 3.")
        record = json.loads(run("-m", "cmpwb", "predict", "The X2 beats the Z5.", "--json"))
    finally:
        subprocess.run(["chmod", "-R", "u+w", site], check=True)
    assert record["pairs"][0]["winner"] == "a"


def test_shell_completion():
    asking = {"_CMPWB_COMPLETE": "complete_bash", "COMP_WORDS": "cmpwb ex", "COMP_CWORD": "1"}
    program = Path(sys.executable).with_name("cmpwb")
    offered = subprocess.check_output([program], env=os.environ | asking, text=True)
    assert sorted(offered.split()) == ["experiment", "explain", "export"]
