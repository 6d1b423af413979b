"""Writing a file whole or not at all, and never over another unless asked."""

import csv
import glob
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cmpwb_store.errors import CmpwbError

_STANDARD_OUTPUT = ("-", "/dev/stdout", "/dev/fd/1")
_FORMULA = re.compile(r"'*+\s*+[=+@-]")


def check_free(path: Path, *, force: bool) -> None:
    if path.is_dir() or not path.parent.is_dir():
        raise CmpwbError(f"{path} cannot be written: name a file in a folder that exists.")
    if path.is_file() and path.stat().st_size:
        if not force:
            raise CmpwbError(f"{path} exists. Choose another name, or pass --force to replace it.")
        with path.open("rb") as existing:
            if existing.read(15) == b"SQLite format 3":
                raise CmpwbError(
                    f"{path} is a store, which no export replaces. Choose another name."
                )


@contextmanager
def replacing(path: Path, *, force: bool) -> Iterator[Path]:
    """Yield a path to write, which takes the place of `path` if the block succeeds."""
    if str(path) in _STANDARD_OUTPUT:
        # To open standard output by name would empty a file that the shell is appending to.
        with tempfile.TemporaryDirectory() as folder:
            yield (draft := Path(folder, "output"))
            sys.stdout.flush()
            with draft.open("rb") as written:
                shutil.copyfileobj(written, sys.stdout.buffer)
            sys.stdout.flush()
        return
    if path.exists() and not path.is_file() and not path.is_dir():
        yield path
        return
    check_free(path, force=force)
    part = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        _remove_abandoned(path)
        with _drafting(part) as draft:
            yield draft
        part.replace(path)
    except OSError as error:
        raise CmpwbError(f"{path} cannot be written: {error.strerror}.") from error
    finally:
        if part.exists():
            part.unlink()


@contextmanager
def _drafting(part: Path) -> Iterator[Path]:
    """On Linux a draft has no name until it is whole, so a kill leaves nothing of it."""
    if not Path("/proc/self/fd").is_dir():
        yield part
        return
    with tempfile.TemporaryFile(dir=part.parent) as nameless:
        yield (draft := Path(f"/proc/self/fd/{nameless.fileno()}"))
        shutil.copyfile(draft, part)


def _remove_abandoned(path: Path) -> None:
    """Drafts of this file whose process is gone."""
    import psutil

    for part in path.parent.glob(f".{glob.escape(path.name)}.*.part"):
        owner = part.name[len(path.name) + 2 : -len(".part")]
        if owner.isdecimal() and len(owner) < 10 and not psutil.pid_exists(int(owner)):
            part.unlink(missing_ok=True)


def write_text(path: Path, pieces: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(pieces)


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """The byte-order mark makes Excel read UTF-8; the apostrophe keeps "=..." from running."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([inert_cell(cell) for cell in row] for row in rows)


def inert_cell(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def original_cell(cell: str) -> str:
    """The reverse of `inert_cell`."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell
