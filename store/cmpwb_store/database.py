"""Opening the store, and its transactions."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cmpwb_store.errors import StoreError
from cmpwb_store.shares import file_uri, on_share
from cmpwb_store.stamp import APPLICATION_ID, MIGRATIONS

WAIT_SECONDS = 120
# The first version with the operator ->>.
OLDEST_SQLITE = (3, 38)

_REMEDIES = {
    "SQLITE_FULL": "the disk is full. Free some space and run the command again; nothing is lost",
    "SQLITE_IOERR": "it could not be read or written. Check the disk's free space and run again",
    "SQLITE_BUSY": "another process is holding it. Run the command again when that one ends",
    "SQLITE_READONLY": "it is read-only. Copy it to a folder you can write in, and pass --store",
    "SQLITE_CANTOPEN": "it cannot be opened. Its folder must exist and be writable; see --store",
    "SQLITE_NOTADB": "it is not a cmpwb store. Pass another path with --store",
    "SQLITE_CORRUPT": "it is damaged. Restore a copy, or ingest into a new --store",
}


class Store:
    """One connection, for one thread. Get it from `open_store`."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path, self.connection = path, connection

    def rows(self, sql: str, *parameters: Any) -> list[Any]:
        return self.connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, *parameters: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def run(self, sql: str, *parameters: Any) -> None:
        with self.writing():
            self.connection.execute(sql, parameters)

    def run_if_writable(self, sql: str, *parameters: Any) -> None:
        """For what can be made again, so that a read-only store still answers."""
        try:
            self.run(sql, *parameters)
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_READONLY"):
                raise

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self.writing():
            self.connection.executemany(sql, rows)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All or nothing. The lock is taken first: a reader that turns writer cannot wait."""
        if self.connection.in_transaction:
            yield
            return
        self.connection.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.connection.commit()
        finally:
            self.connection.rollback()


def default_path() -> Path:
    return Path(os.environ.get("CMPWB_STORE", "cmpwb.db"))


@contextmanager
def open_store(path: Path, *, create: bool = False) -> Iterator[Store]:
    """Open and migrate a store. Any SQLite failure inside the block becomes a `StoreError`.

    Without `create`, a missing file reads as an empty store and none is made.
    """
    _check_sqlite()
    try:
        connection = sqlite3.connect(
            _address(path, create), uri=True, timeout=WAIT_SECONDS, isolation_level=None
        )
        store = Store(path, connection)
        try:
            _prepare(store)
            yield store
        finally:
            store.connection.close()
            connection.close()
    except sqlite3.Error as error:
        kind = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        raise StoreError(f"The store {path}: {_REMEDIES.get(kind, error)}.") from error


def _check_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed, found = (
            ".".join(map(str, v)) for v in (OLDEST_SQLITE, sqlite3.sqlite_version_info)
        )
        raise StoreError(
            f"The store needs SQLite {needed} or later, and this Python has {found}. Install "
            "cmpwb with a Python that brings its own, such as conda's or uv's."
        )


def _address(path: Path, create: bool) -> str:
    if not path.exists():
        return file_uri(path.resolve()) if create else "file::memory:"
    # WAL needs files beside the store even to read it, unless SQLite knows that nobody writes.
    frozen = not os.access(path.resolve().parent, os.W_OK) and not Path(f"{path}-wal").exists()
    return file_uri(path.resolve()) + ("?immutable=1" if frozen else "")


def _prepare(store: Store) -> None:
    shared = on_share(store.path.resolve())
    if shared:
        # In this mode a store that was made elsewhere, in WAL mode, opens without shared memory.
        store.rows("PRAGMA locking_mode = EXCLUSIVE")
    owner, tables = store.rows(
        "SELECT application_id, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id"
    )[0]
    if owner != APPLICATION_ID and tables:
        raise StoreError(f"The store {store.path}: {_REMEDIES['SQLITE_NOTADB']}.")
    sql = "SELECT count(*) FROM _sqlite_migrations WHERE migration_set = 'cmpwb'"
    applied = store.value(sql) if tables else 0
    if applied > MIGRATIONS:
        raise StoreError(f"The store {store.path} comes from a newer cmpwb. Upgrade cmpwb.")
    frozen = bool(tables) and not all(
        os.access(p, os.W_OK) for p in (store.path, store.path.parent)
    )
    if shared:
        _leave_wal(store, frozen)
    if applied < MIGRATIONS:
        from cmpwb_store.schema import migrate

        if frozen:
            # An older store that cannot be written is read through a migrated, temporary copy.
            copy = sqlite3.connect("", isolation_level=None)
            store.connection.backup(copy)
            store.connection = copy
        if not shared:
            _enable_wal(store)
        with store.writing():
            migrate(store.connection)
        store.rows(f"PRAGMA query_only = {frozen}")
    # Only with WAL is NORMAL safe against a power cut.
    safety = "NORMAL" if store.value("PRAGMA journal_mode") == "wal" else "FULL"
    switches = "foreign_keys = ON", "recursive_triggers = ON"
    for setting in (*switches, f"synchronous = {safety}", "cache_size = -64000"):
        store.rows(f"PRAGMA {setting}")


def _leave_wal(store: Store, frozen: bool) -> None:
    """WAL keeps its index in memory, which two machines cannot share."""
    if not frozen:
        store.rows("PRAGMA journal_mode = DELETE")
    store.rows("PRAGMA locking_mode = NORMAL")
    # The lock is given up at the next read.
    store.rows("PRAGMA application_id")


def _enable_wal(store: Store) -> None:
    # This pragma does not wait for a lock, and two processes may be making the same store.
    for _ in range(50):
        try:
            store.rows("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            time.sleep(0.1)
    store.rows("PRAGMA journal_mode = WAL")
