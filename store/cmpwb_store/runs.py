"""Runs of experiments. Each finished step is kept, so that a run can resume."""

import json
from typing import Any, NamedTuple

from cmpwb_store.database import Store
from cmpwb_store.encoding import dumps
from cmpwb_store.errors import StoreError
from cmpwb_store.records import Json


class Run(NamedTuple):
    """`result` is None until the run has finished."""

    id: int
    name: str
    settings: Json
    data_hash: str
    versions: Json
    result: Json | None


def ensure_run(
    store: Store, key: str, *, name: str, settings: Json, data_hash: str, versions: Json
) -> Run:
    """The run with this key, made if it is new."""
    find = "SELECT id FROM runs WHERE key = ?"
    with store.writing():
        if not store.rows(find, key):
            sql = "INSERT INTO runs (name, key, settings, data_hash, versions) VALUES (?,?,?,?,?)"
            store.run(sql, name, key, dumps(settings), data_hash, dumps(versions))
        return get_run(store, store.value(find, key))


def get_run(store: Store, number: int) -> Run:
    sql = "SELECT name, settings, data_hash, versions, result FROM runs WHERE id = ?"
    for name, settings, data_hash, versions, result in store.rows(sql, min(number, 2**62)):
        finished = json.loads(result) if result else None
        return Run(number, name, json.loads(settings), data_hash, json.loads(versions), finished)
    raise StoreError(f"There is no run {number} in {store.path}. `cmpwb runs list` shows them.")


def list_runs(store: Store) -> list[Json]:
    rows = store.rows(
        "SELECT id, name, settings ->> 'corpus', settings ->> 'title', result IS NOT NULL"
        " FROM runs ORDER BY id"
    )
    return [
        {"id": number, "name": name, "corpus": corpus, "title": title, "finished": bool(finished)}
        for number, name, corpus, title, finished in rows
    ]


def finish_run(store: Store, number: int, result: Json) -> None:
    store.run("UPDATE runs SET result = ? WHERE id = ?", dumps(result), number)


def restart_run(store: Store, number: int) -> None:
    with store.writing():
        store.run("UPDATE runs SET result = NULL WHERE id = ?", number)
        store.run("DELETE FROM run_steps WHERE run_id = ?", number)


def delete_run(store: Store, number: int) -> None:
    store.run("DELETE FROM runs WHERE id = ?", number)


def get_step(store: Store, number: int, step: str) -> Any:
    sql = "SELECT result FROM run_steps WHERE run_id = ? AND step = ?"
    return json.loads(store.value(sql, number, step) or "null")


def borrow_step(store: Store, number: int, step: str) -> None:
    """Copy the step from the latest other run that has it, unless this one does."""
    store.run(
        "INSERT OR IGNORE INTO run_steps SELECT ?, step, result FROM run_steps"
        " WHERE step = ? ORDER BY rowid DESC LIMIT 1",
        number,
        step,
    )


def put_step(store: Store, number: int, step: str, result: Any) -> None:
    store.run("INSERT OR REPLACE INTO run_steps VALUES (?, ?, ?)", number, step, dumps(result))
