"""A Parquet file's rows, as the objects that JSON Lines would hold."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from cmpwb.formats.exports.frames import row_object
from cmpwb.formats.json_text import Value
from cmpwb.formats.unpacking import check_unpacked, open_bytes, whole
from cmpwb_store.errors import CmpwbError


def parquet_rows(path: Path) -> Iterator[Value]:
    """The file is read through first, so that one that is damaged or too large gives no row."""
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    with open_bytes(path) as stream, whole(stream) as (file, size):
        try:
            table = ParquetFile(
                file,
                buffer_size=1 << 20,
                pre_buffer=False,
                page_checksum_verification=True,
                coerce_int96_timestamp_unit="us",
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
            # pandas keeps its row numbers in a column.
            names = [n for n in table.schema_arrow.names if not n.startswith("__index_level_")]
            batches = (b.select(names) for b in table.iter_batches(rows, use_threads=False))
            for number, cells in enumerate(chain.from_iterable(map(_rows, batches)), 1):
                yield row_object(number, names, cells)
        except MemoryError:
            raise
        except (ArrowException, OSError, OverflowError, ValueError) as error:
            cause = " ".join(str(error).split()).rstrip(".")
            raise CmpwbError(f"it is damaged, or not Parquet ({cause}). Get a new copy.") from error


def _rows(batch: Any) -> Iterator[tuple[Any, ...]]:
    return zip(*map(_cells, batch.columns), strict=True)


def _cells(array: Any) -> list[Any]:
    """A column's values as they were written, which `to_pylist` alone does not give."""
    import pyarrow as pa

    kind, types = array.type, pa.types
    if types.is_dictionary(kind):
        return _cells(array.dictionary_decode())
    cells: Iterable[Any]
    if types.is_struct(kind) and kind.num_fields:
        names = [field.name for field in kind]
        rows = zip(*map(_cells, array.flatten()), strict=True)
        cells = (dict(zip(names, row, strict=True)) for row in rows)
    elif types.is_list(kind) or types.is_large_list(kind):
        members = iter(_cells(array.flatten()))
        cells = (list(islice(members, size or 0)) for size in array.value_lengths().to_pylist())
    elif types.is_floating(kind) and kind.bit_width < 64:
        # NumPy's short floats print the digits that were meant: 4.1, and not 4.0999999.
        cells = array.to_numpy(zero_copy_only=False)
    elif types.is_date(kind) or types.is_timestamp(kind):
        if getattr(kind, "unit", None) == "ns":
            array = array.cast(pa.timestamp("us", kind.tz), safe=False)
        cells = map(_moment, array)
    else:
        return list(array.to_pylist())
    valid = array.is_valid().to_pylist()
    return [cell if filled else None for cell, filled in zip(cells, valid, strict=True)]


def _moment(scalar: Any) -> Any:
    """Databases write the year 1, or one past 9999, where they have no date."""
    try:
        moment = scalar.as_py()
    except OverflowError:
        return None
    return moment if moment and moment.year > 1 else None
