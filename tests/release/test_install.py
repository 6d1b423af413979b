"""The wheel and a git URL, installed outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zlib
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


def pip(command, *arguments):
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([sys.executable, "-m", "pip", command, *options, *arguments], check=True)


def install(what, site):
    pip("install", "--no-compile", "--target", site, what)
    return site


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install") / "source"
    shutil.copytree(
        ROOT, folder, ignore=shutil.ignore_patterns(".*", "__pycache__", "build", "*.db")
    )
    shutil.copy(ROOT / ".gitignore", folder)
    return folder


@pytest.fixture(scope="module")
def site(source):
    pip("wheel", "--wheel-dir", source.parent, source)
    [wheel] = source.parent.glob("*.whl")
    assert wheel.stat().st_size < 100_000_000
    return install(wheel, source.with_name("site"))


def test_a_git_url_installs_what_the_wheel_does(source, site, tmp_path):
    def files(folder):
        ours = (path for path in folder.glob("cmpwb*/**/*") if path.is_file())
        return {
            path.relative_to(folder): zlib.crc32(path.read_bytes())
            for path in ours
            if path.name not in ("direct_url.json", "RECORD") and "__pycache__" not in path.parts
        }

    settings = ("user.name=test", "user.email=test@example.org", "core.compression=0")
    git = ["git", "-C", source, *(word for each in settings for word in ("-c", each))]
    for command in ("init --quiet", "add .", "commit --quiet --no-gpg-sign --message all"):
        subprocess.run([*git, *command.split()], check=True)
    assert files(install(f"git+{source.as_uri()}", tmp_path)) == files(site) != {}


@pytest.mark.skipif(sys.platform != "linux", reason="needs setpriv")
def test_the_wheel_predicts_from_a_read_only_folder(source, site, tmp_path):
    homes = {
        "kernels/cmpwb_kernels": "cmpwb_kernels",
        "store/cmpwb_store": "cmpwb_store",
        "workbench/cmpwb": "cmpwb",
        "sample_corpora": "cmpwb/samples",
    }
    for folder, home in homes.items():
        files = [p.relative_to(source / folder) for p in (source / folder).rglob("*.*")]
        assert files and [path for path in files if not (site / home / path).exists()] == []
    others = [path.name for path in site.iterdir() if not path.name.startswith("cmpwb")]
    assert others == ["bin"]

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


def test_the_installed_command_runs_the_demo_with_no_network(site, tmp_path):
    offline = ["unshare", "--map-root-user", "--net"]
    if not shutil.which("unshare") or subprocess.run([*offline, "true"], check=False).returncode:
        pytest.skip("this system cannot take the network away from a process")
    environment = os.environ | {"PYTHONPATH": str(site), "HOME": str(tmp_path)}
    command = [*offline, site / "bin" / "cmpwb", "--store", "cmpwb.db", "demo", "--json"]
    said = json.loads(subprocess.check_output(command, cwd=tmp_path, env=environment))
    assert said["explain"] and said["report"]["ranking"]
    assert (tmp_path / "cmpwb-demo.html").exists() and list(site.rglob("*.nbc"))


def test_shell_completion():
    asking = {"_CMPWB_COMPLETE": "complete_bash", "COMP_WORDS": "cmpwb ex", "COMP_CWORD": "1"}
    program = Path(sys.executable).with_name("cmpwb")
    offered = subprocess.check_output([program], env=os.environ | asking, text=True)
    assert sorted(offered.split()) == ["experiment", "explain", "export"]
