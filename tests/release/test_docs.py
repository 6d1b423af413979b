"""The commands in the README and the guides are run, in order, in one folder."""

import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "NOTICE.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/analyst.md",
        "docs/researcher.md",
        "docs/reader.md",
        "docs/catalogue.md",
        "docs/corpora.md",
        "docs/python.md",
        "docs/kernels.md",
        "docs/explanations.md",
        "docs/reasoning.md",
        "docs/annotating.md",
        "docs/experiments.md",
        "docs/structures.md",
    ],
)
def test_the_commands_shown_work(demo, tmp_path, page):
    (tmp_path / "sample_corpora").symlink_to(ROOT / "sample_corpora")
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.S)
    lines = [line for block in blocks for line in block.replace("\\\n", "").splitlines()]
    commands = [line for line in lines if "cmpwb " in line and not line.startswith("cmpwb tui")]
    programs = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.S)
    assert commands or programs
    for line in commands:
        words = shlex.split(line, comments=True)
        if {"|", ">", "<"} & set(words):
            path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
            environment = os.environ | {"PATH": path, "CMPWB_STORE": str(demo.store)}
            subprocess.run(["bash", "-o", "pipefail", "-c", line], check=True, env=environment)
        else:
            demo(*words[1:])
    for code in programs:
        exec(code, {})


def test_the_command_reference_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "build_reference.py"))
    assert script["TARGET"].read_text() == script["reference"](), "run scripts/build_reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.S)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in slugs, f"{name}#{anchor}"
