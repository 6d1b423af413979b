"""An old SQLite, and a store on a network share. The table of mounts is a stand-in."""

import sqlite3
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath
from types import SimpleNamespace

import pytest

from cmpwb_store.database import open_store
from cmpwb_store.errors import StoreError
from cmpwb_store.shares import file_uri, on_share


def mount(monkeypatch, *mounts):
    table = [SimpleNamespace(mountpoint=str(at), fstype=kind, opts=o) for at, kind, o in mounts]
    monkeypatch.setattr("psutil.disk_partitions", lambda all: table)


def journal(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA journal_mode").fetchone()[0]


def test_an_old_sqlite_is_named_before_anything_is_made(cmpwb, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 37, 2))
    Path("a.txt").write_text("The X2 beats the Z5.")
    with pytest.raises(StoreError, match=r"needs SQLite 3\.38 or later.* has 3\.37\.2"):
        cmpwb("ingest", "a.txt", "--corpus", "c")
    assert not cmpwb.store.exists()


def test_the_deepest_mount_decides(monkeypatch):
    mounts = {"/": "ext4", "/net": "nfs4", "/net/disk": "xfs", "/far": "fuse.sshfs"}
    mount(monkeypatch, *((at, kind, "rw") for at, kind in mounts.items()), ("Z:\\", "", "remote"))
    paths = ("/net/a.db", "/far/b/a.db", "/net/disk/a.db", "/network/a.db")
    assert [on_share(PurePosixPath(path)) for path in paths] == [True, True, False, False]
    paths = (r"\\server\share\a.db", r"Z:\a.db", r"C:\a.db")
    assert [on_share(PureWindowsPath(path)) for path in paths] == [True, True, False]
    assert file_uri(PureWindowsPath(r"\\server\share\a b.db")) == "file:////server/share/a%20b.db"


@pytest.mark.parametrize("made_there", [True, False])
def test_a_store_on_a_share_does_without_wal(cmpwb, monkeypatch, tmp_path, made_there):
    Path("a.txt").write_text("The X2 beats the Z5.")
    if not made_there:
        cmpwb("ingest", "a.txt", "--corpus", "b", "--no-parse")
        assert journal(cmpwb.store) == "wal"
    mount(monkeypatch, (tmp_path, "cifs", "rw"))
    monkeypatch.setattr("cmpwb_store.database.WAIT_SECONDS", 1)
    with open_store(cmpwb.store, create=True) as reader:
        cmpwb("ingest", "a.txt", "--corpus", "c", "--no-parse")
        assert reader.value("SELECT count(*) FROM documents") == 2 - made_there
        assert [path.name for path in tmp_path.glob("cmpwb.db*")] == ["cmpwb.db"]
    assert journal(cmpwb.store) == "delete"


def test_another_programs_database_on_a_share_is_left_alone(cmpwb, monkeypatch, tmp_path):
    with closing(sqlite3.connect(cmpwb.store)) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE theirs (x)")
    mount(monkeypatch, (tmp_path, "nfs", "rw"))
    with pytest.raises(StoreError, match="not a cmpwb store"):
        cmpwb("info")
    assert journal(cmpwb.store) == "wal"
