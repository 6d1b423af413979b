import shutil

import pytest
from tests.conftest import Cmpwb

from cmpwb.pipeline.samples import FOLDER

SMALL = """
splits = 3
[systems.CSR]
kernel = "csr"
learns = ["pairs", "sentences"]
C = 1
[systems."=BoW_[b]&|"]
kernel = "bow"
view = "bag-between"
C = [0.1, 1]
[systems.PT]
kernel = "pt+0.5*bow"
decay = [0.4, 0.8]
C = 3
[tables.pairs]
[tables.sentences]
level = "sentences"
[tables.winner]
level = "winner"
"""


@pytest.fixture(scope="session")
def small_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("experiment") / "small.toml"
    path.write_text(SMALL)
    return path


@pytest.fixture(scope="session")
def lab_store(tmp_path_factory, small_file):
    """Two corpora of pairs that overlap, one of structures, and run 1 of `SMALL` on `cameras`."""

    folder = tmp_path_factory.mktemp("lab")
    run = Cmpwb(folder / "cmpwb.db")
    for name, source, part in (
        ("cameras", "cameras", slice(120)),
        ("more", "cameras", slice(90, 150)),
        ("structures", "structures", slice(0, None, 8)),
    ):
        lines = (FOLDER / f"{source}.jsonl").read_text("utf-8").splitlines()
        (folder / f"{name}.jsonl").write_text("\n".join(lines[part]), "utf-8")
        run("ingest", folder / f"{name}.jsonl", "--corpus", name, "--jobs", 1)
    run("experiment", small_file, "--corpus", "cameras")
    return run.store


@pytest.fixture
def lab(cmpwb, lab_store):
    shutil.copy(lab_store, cmpwb.store)
    return cmpwb
