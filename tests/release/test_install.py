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
    assert wheel.stat().st_size < 70_000_000
    zipfile.ZipFile(wheel).extractall(site)
    for package in ("cmpwb", "kernels", "store", "workbench", "sample_corpora"):
        files = [
            path.relative_to(source) for path in (source / package).rglob("*") if path.is_file()
        ]
        # kernels/ is a source root: what it holds is installed at the top.
        files = [Path(*path.parts[package == "kernels" :]) for path in files]
        assert [path for path in files if not (site / path).exists()] == []
    assert not (site / "kernels").exists()

    subprocess.run(["chmod", "-R", "a-w", site], check=True)
    # Root ignores permissions unless it gives up the right to.
    plain = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    environment = {"PATH": os.environ["PATH"], "PYTHONPATH": str(site), "HOME": str(site)}

    def run(*arguments):
        command = [*plain, sys.executable, *arguments]
        return subprocess.check_output(command, cwd=site, env=environment, text=True)

    try:
        assert run("-c", "import workbench; print(workbench.__file__)").startswith(str(site))
        assert run("-m", "cmpwb", "--version").startswith("cmpwb 2.")
        record = json.loads(run("-m", "cmpwb", "predict", "The X2 beats the Z5.", "--json"))
    finally:
        subprocess.run(["chmod", "-R", "u+w", site], check=True)
    assert record["pairs"][0]["winner"] == "a"


def test_shell_completion():
    asking = {"_CMPWB_COMPLETE": "complete_bash", "COMP_WORDS": "cmpwb ex", "COMP_CWORD": "1"}
    program = Path(sys.executable).with_name("cmpwb")
    offered = subprocess.check_output([program], env=os.environ | asking, text=True)
    assert sorted(offered.split()) == ["experiment", "explain", "export"]
