"""Stored model files, by name."""

import json

from cmpwb_store.database import Store
from cmpwb_store.encoding import dumps
from cmpwb_store.errors import StoreError
from cmpwb_store.records import Json

# A fingerprint opens with this much of the digest of its model, so its answers can go with it.
WEIGHTS_CHARS = 10


def list_models(store: Store) -> list[Json]:
    rows = store.rows("SELECT name, card FROM models ORDER BY name")
    return [{"name": name, **json.loads(card)} for name, card in rows]


def model_digest(store: Store, name: str) -> str | None:
    found: str | None = store.value("SELECT digest FROM models WHERE name = ?", name)
    return found


def model_card(store: Store, name: str) -> Json:
    card = store.value("SELECT card FROM models WHERE name = ?", name)
    return dict(json.loads(card or model_file(store, name)))


def model_file(store: Store, name: str) -> bytes:
    if content := store.value("SELECT file FROM models WHERE name = ?", name):
        return bytes(content)
    names = ", ".join(model["name"] for model in list_models(store))
    remedy = f"It has: {names}" if names else "Make one with `cmpwb train`"
    raise StoreError(f"There is no model {name!r} in {store.path}. {remedy}.")


def put_model(store: Store, name: str, *, digest: str, card: Json, content: bytes) -> None:
    with store.writing():
        previous = model_digest(store, name)
        sql = "INSERT OR REPLACE INTO models VALUES (?, ?, ?, ?)"
        store.run(sql, name, digest, dumps(card), content)
        _drop_predictions(store, previous)


def delete_model(store: Store, name: str) -> None:
    with store.writing():
        model_file(store, name)
        store.run("DELETE FROM layers WHERE model = ?", name)
        _drop_predictions(
            store, store.value("DELETE FROM models WHERE name = ? RETURNING digest", name)
        )


def _drop_predictions(store: Store, digest: str | None) -> None:
    if digest and not store.rows("SELECT 1 FROM models WHERE digest = ?", digest):
        # Structures may be shared with other models, and stay.
        store.run("DELETE FROM predictions WHERE model GLOB ?", f"{digest[:WEIGHTS_CHARS]}-*")
