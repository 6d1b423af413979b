"""A Parquet file's rows, as the objects that JSON Lines would hold."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cmpwb.formats.json_text import Value, as_json
from cmpwb.formats.research.record_json import RESERVED
from cmpwb.formats.source import Rejected, RowError
from cmpwb.formats.unpacking import check_unpacked, open_bytes, whole
from cmpwb_store.errors import CmpwbError


def parquet_rows(path: Path) -> Iterator[Value]:
    """The file is read through first, so that one that is damaged or too large gives no row."""
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    with open_bytes(path) as stream, whole(stream) as (file, size):
        try:
            table = ParquetFile(
                file, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True
            )
            groups = [table.metadata.row_group(n) for n in range(table.num_row_groups)]
            chunks = [group.column(n) for group in groups for n in range(group.num_columns)]
            check_unpacked(sum(c.total_uncompressed_size + 8 * c.num_values for c in chunks), size)
            # One stored value may fill its group, and be repeated in every row.
            largest = max((group.total_byte_size for group in groups), default=0)
            rows = min(max(max(8 << 20, 30 * size) // max(largest, 1), 1), 1024)
            unpacked = 0
            for batch in table.iter_batches(rows, use_threads=False):
                check_unpacked(unpacked := unpacked + batch.nbytes, size)
                batch.validate(full=True)
            batches = table.iter_batches(rows, use_threads=False)
            yield from map(_row, enumerate((r for b in batches for r in b.to_pylist()), 1))
        except MemoryError:
            raise
        except (ArrowException, OSError, OverflowError, ValueError) as error:
            cause = " ".join(str(error).split()).rstrip(".")
            raise CmpwbError(f"it is damaged, or not Parquet ({cause}). Get a new copy.") from error


def _row(numbered: tuple[int, dict[str, Any]]) -> Value:
    """pandas keeps its row numbers in a column, and a field that a record lacks is null."""
    number, row = numbered
    fields = {
        name: value
        for name, value in row.items()
        if not name.startswith("__index_level_") and not (value is None and name in RESERVED)
    }
    try:
        return number, as_json(fields)
    except RowError as error:
        return Rejected(number, str(error))
