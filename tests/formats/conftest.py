import pytest

from cmpwb.formats.inputs import read
from cmpwb.formats.source import ReadOptions


@pytest.fixture
def saved(tmp_path):
    """Write a file, from text or bytes, and give its path."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def items(saved):
    """The records and rejects of a file with this name and content."""
    return lambda name, content, **options: list(read(saved(name, content), ReadOptions(**options)))


@pytest.fixture
def texts(items):
    """Each record's text, and each reject's line."""

    def summary(*file, **options):
        return [getattr(item, "text", None) or item.line for item in items(*file, **options)]

    return summary
