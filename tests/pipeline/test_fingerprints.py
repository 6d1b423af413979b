"""A fingerprint changes with all that an answer depends on, and with nothing else."""

import ast
import shutil
from pathlib import Path

import pytest

from cmpwb import code_digest as digests
from cmpwb.pipeline import installation
from cmpwb.pipeline.pipeline import Pipeline

PACKAGE = Path(digests.__file__).parent
LAYERS = ("claims", "structures", "pairs")


@pytest.fixture
def changed(tmp_path, monkeypatch):
    """Makes a change to a copy of the package, and gives the layers that it outdates."""
    copy, real = tmp_path / "cmpwb", digests._folder
    shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("assets", "__pycache__"))
    (copy / "assets").mkdir()
    for table in (PACKAGE / "assets").glob("*.*z"):
        (copy / "assets" / table.name).write_text(table.name)
    monkeypatch.setattr(digests, "_folder", lambda name: copy if name == "cmpwb" else real(name))

    def forget():
        for cached in (digests.code_digest, digests.bare_code, installation.installation):
            cached.cache_clear()

    def prints():
        forget()
        return {layer: Pipeline().fingerprint(layer) for layer in LAYERS}

    def outdated(change):
        before = prints()
        change(copy)
        return {layer for layer, now in prints().items() if now != before[layer]}

    yield outdated
    forget()


def append(path, text):
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")


def test_comments_docstrings_and_other_code_outdate_nothing(changed):
    def annotate(package):
        for path in package.rglob("*.py"):
            text = path.read_text(encoding="utf-8").replace('"""', '"""Note. ', 1)
            path.write_text(f'# It\'s "new".\n\n{text}\n# The end.\n', encoding="utf-8")
        for name in ("reports/report.py", "cli/main.py", "language/doc_html.py"):
            append(package / name, "MORE = 1\n")

    assert changed(annotate) == set()


@pytest.mark.parametrize("name", ["language/lexicon.py", "assets/lexicon.json.gz"])
def test_the_lexicon_outdates_what_uses_it(changed, name):
    assert changed(lambda package: append(package / name, "MORE = 1\n")) >= {"structures", "pairs"}


def test_onnxruntime_outdates_claims_and_tells_workers_apart(changed, monkeypatch):
    before = installation.installation()
    assert changed(lambda _: monkeypatch.setattr(digests, "version", str)) == {
        "claims",
        "structures",
        "pairs",
    }
    monkeypatch.setattr(installation, "version", str)
    assert installation.installation() != before


def test_bare_code_is_what_python_would_run():
    for path in [*PACKAGE.glob("language/*.py"), *PACKAGE.glob("reader/*.py"), digests.__file__]:
        tree = ast.parse(Path(path).read_text(encoding="utf-8"))
        bodies = (ast.Module, ast.ClassDef, ast.FunctionDef)
        documented = [n for n in ast.walk(tree) if isinstance(n, bodies) and ast.get_docstring(n)]
        for node in documented:
            del node.body[0]
        # A body that was only a docstring is left empty, which cannot be parsed.
        if all(node.body for node in documented):
            assert ast.dump(ast.parse(digests.bare_code(Path(path)))) == ast.dump(tree), path
