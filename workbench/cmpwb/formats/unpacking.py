"""An input's bytes, out of gzip or Zstandard.

A checksum comes after the bytes that it covers. So a packed file is first read through, and no
record is taken from one that proves damaged.
"""

import gzip
import io
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from cmpwb.limits import FREELY_UNPACKED_BYTES, MAX_UNPACK_RATIO, MAX_WINDOW_BYTES
from cmpwb_store.errors import CmpwbError

STANDARD_INPUT = Path("-")
_SAMPLE_BYTES = 4 << 20
_ZSTANDARD = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")


@contextmanager
def open_bytes(path: Path) -> Iterator[Any]:
    """A stream whose `peek` gives the first 4 MB, or a pipe's first block."""
    with ExitStack() as stack:
        piped = path == STANDARD_INPUT
        stream: Any = open(0 if piped else path, "rb", _SAMPLE_BYTES, closefd=not piped)  # noqa: SIM115
        stack.enter_context(stream)
        if stream.peek().startswith(b"\x1f\x8b"):
            if stream.seekable():
                _check_gzip(stream)
            stream = io.BufferedReader(stack.enter_context(gzip.open(stream)), _SAMPLE_BYTES)
        elif _ZSTANDARD.match(stream.peek()):
            stream = io.BufferedReader(
                _zstandard(*stack.enter_context(whole(stream))), _SAMPLE_BYTES
            )
        yield stream


@contextmanager
def whole(stream: Any) -> Iterator[tuple[Any, int]]:
    """A file that can be read twice, and its size. A pipe is copied to one."""
    with ExitStack() as stack:
        if not stream.seekable():
            pipe, stream = stream, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(pipe, stream)
        size = stream.seek(0, io.SEEK_END)
        stream.seek(0)
        yield stream, size


def check_unpacked(unpacked: int, packed: int) -> None:
    if unpacked > max(FREELY_UNPACKED_BYTES, MAX_UNPACK_RATIO * packed):
        raise CmpwbError(
            f"it unpacks past the limit of {MAX_UNPACK_RATIO:,} times its size. If it does hold "
            "reviews, save them as plain JSON Lines or CSV."
        )


def _check_gzip(stream: Any) -> None:
    start = stream.tell()
    # What comes before a cut is sound, so reading goes on until it meets the cut.
    with gzip.open(stream) as unpacked, suppress(EOFError):
        # No reviews pack a hundred times. Such a file is left to the readers' limits.
        while unpacked.read(1 << 18) and unpacked.tell() < 100 * stream.tell():
            pass
    stream.seek(start)


def _zstandard(file: Any, size: int) -> Any:
    from zstandard import ZstdDecompressor, ZstdError

    decompressor = ZstdDecompressor(max_window_size=MAX_WINDOW_BYTES)
    frame, unpacked = decompressor.decompressobj(), 0
    try:
        # These few bytes unpack to 32 MB at most.
        while packed := (frame.eof and frame.unused_data) or file.read(1024):
            frame = decompressor.decompressobj() if frame.eof else frame
            check_unpacked(unpacked := unpacked + len(frame.decompress(packed)), size)
    except ZstdError as error:
        if "memory" in str(error):
            raise CmpwbError(
                "its Zstandard window is past the limit of 2 GB, or of this machine's memory. "
                "Unpack it with `zstd -d --long=31`."
            ) from error
        raise CmpwbError(f"it is damaged ({error}). Get a new copy.") from error
    if not frame.eof:
        raise CmpwbError("it is cut short: its Zstandard data has no end. Get a new copy.")
    file.seek(0)
    return decompressor.stream_reader(file, read_across_frames=True, closefd=False)
