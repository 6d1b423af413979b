"""Cached kernel rows. A block holds rows against one list of column trees, all named by digest."""

from collections.abc import Iterable, Iterator

from cmpwb_store.database import Store
from cmpwb_store.records import Json


def cached_blocks(store: Store, kernel: str) -> list[tuple[int, bytes]]:
    """Each block's number and its columns' digests, end to end."""
    return store.rows("SELECT id, trees FROM kernel_columns WHERE kernel = ? ORDER BY id", kernel)


def cached_rows(store: Store, block: int) -> Iterator[tuple[bytes, bytes]]:
    sql = "SELECT tree, entries FROM kernel_rows WHERE columns_id = ?"
    yield from store.connection.execute(sql, (block,))


def touch_block(store: Store, block: int) -> None:
    sql = "UPDATE kernel_columns SET used = (SELECT max(used) + 1 FROM kernel_columns) WHERE id = ?"
    store.run(sql, block)


def add_block(
    store: Store, kernel: str, columns: bytes, rows: Iterable[tuple[bytes, bytes]], *, cap: int
) -> None:
    """Add a block, then drop the least recently used ones until the cache fits in `cap` bytes."""
    with store.writing():
        sql = "INSERT INTO kernel_columns VALUES (NULL, ?, ?, 0) RETURNING id"
        block = store.value(sql, kernel, columns)
        touch_block(store, block)
        store.run_many("INSERT INTO kernel_rows VALUES (?, ?, ?)", ((block, *row) for row in rows))
        while describe_cache(store)["bytes"] > cap:
            store.run(
                "DELETE FROM kernel_columns WHERE used = (SELECT min(used) FROM kernel_columns)"
            )


def describe_cache(store: Store) -> Json:
    rows, size = store.rows("SELECT count(*), total(length(entries)) FROM kernel_rows")[0]
    return {"rows": rows, "bytes": int(size)}


def clear_cache(store: Store) -> None:
    store.run("DELETE FROM kernel_columns")
    store.rows("VACUUM")
