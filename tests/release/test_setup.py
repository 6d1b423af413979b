"""scripts/setup, with a stand-in for Python and pip that installs nothing."""

import os
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
PYTHON = """#!/bin/sh
case "$*" in
    -c*) exit "${TOO_NEW:-0}" ;;
    "-m venv"*) mkdir -p .venv/bin && cp "$0" .venv/bin/python && exit ;;
esac
case "$*" in
    *--index-url*) source=index ;;
    *+cpu) source=own ;;
    *torch*) source=usual ;;
    *) source=cmpwb ;;
esac
echo "$source" | tee -a asked
case " $FAILING " in *" $source "*) exit 1 ;; esac
"""


@pytest.fixture
def setup(tmp_path):
    (tmp_path / "scripts").mkdir()
    for name in ("scripts/setup", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path / name)
    for name, text in (("python3", PYTHON), ("uname", '#!/bin/sh\necho "${SYSTEM:-Linux}"\n')):
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)

    def run(**settings):
        (tmp_path / "asked").write_text("")
        environment = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"} | settings
        done = subprocess.run(
            [tmp_path / "scripts/setup"], env=environment, capture_output=True, text=True
        )
        assert done.stdout == ""
        return done.returncode, (tmp_path / "asked").read_text().split(), done.stderr

    return run


@pytest.mark.parametrize(
    ("settings", "sources"),
    [
        ({}, ["own"]),
        ({"FAILING": "own"}, ["own", "index"]),
        ({"FAILING": "own index"}, ["own", "index", "usual"]),
        ({"SYSTEM": "Darwin"}, ["usual"]),
        ({"CMPWB_GPU": "1"}, ["usual"]),
    ],
)
def test_the_cpu_build_is_tried_first_and_a_large_download_is_announced(setup, settings, sources):
    code, asked, said = setup(**settings)
    assert (code, asked) == (0, [*sources, "cmpwb"])
    assert ("3 GB" in said) == (len(sources) == 3) and "3 of 3" in said
    assert setup() == (0, [], "")


def test_a_setup_that_failed_is_done_again(setup):
    code, asked, said = setup(TOO_NEW="1")
    assert (code, asked) == (1, []) and "3.11 to 3.14" in said
    assert setup(FAILING="cmpwb")[0] == 1
    assert setup()[:2] == (0, ["own", "cmpwb"])


def test_the_pinned_torch_is_one_that_the_package_accepts():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    [torch] = [r for r in map(Requirement, project["dependencies"]) if r.name == "torch"]
    [pinned] = re.findall(r"torch==(\S+)", (ROOT / "scripts/setup").read_text())
    assert f"{pinned}+cpu" in torch.specifier
