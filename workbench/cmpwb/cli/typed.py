"""Text that is typed on the command line or piped in, for `claims` and `predict`."""

from __future__ import annotations

import os
import select
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from typer import BadParameter

from cmpwb.cli.ingest import say_rejected
from cmpwb.cli.session import opened

if TYPE_CHECKING:
    from cmpwb.formats.source import ReadOptions
    from cmpwb.models.files import ModelFile
    from cmpwb_store.records import Record

_STREAM_BATCH = 128


def record_batches(
    command: str, text: Sequence[str], subject: str | None, options: ReadOptions
) -> Iterator[list[Record]]:
    from cmpwb.formats.source import STANDARD_INPUT
    from cmpwb.pipeline.ingest import good_records, typed_records

    groups: Iterable[list[Record]]
    if list(text) == ["-"]:
        groups = _as_they_come(good_records([STANDARD_INPUT], options, say_rejected))
    else:
        for word in text:
            if " " not in word and os.path.isfile(word):  # noqa: PTH113 - Path raises on long names.
                raise BadParameter(
                    f"{word} is a file. Read it with `cmpwb {command} - < {Path(word)}`."
                )
        groups = [typed_records(text)]
    for group in groups:
        yield [replace(record, subject=subject) for record in group] if subject else group


def chosen_model(name: str | None) -> ModelFile:
    """With no name, no store is opened."""
    from cmpwb.models.files import bundled_file, find_model

    if not name:
        return bundled_file()
    with opened() as store:
        return find_model(store, name)


def _as_they_come(records: Iterator[Record]) -> Iterator[list[Record]]:
    """Batches for speed, cut short when the pipe has gone quiet so that no answer waits."""
    batch: list[Record] = []
    for record in records:
        batch.append(record)
        idle = os.name == "posix" and not select.select([sys.stdin], [], [], 0.005)[0]
        if idle or len(batch) == _STREAM_BATCH:
            yield batch
            batch = []
    yield batch
