"""Where a parser's models are, and the name that its parses are stored under. Loads no model."""

import hashlib
from functools import cache
from pathlib import Path

from cmpwb_store.errors import CmpwbError

BUNDLED = "bundled"
OFFICIAL = "stanza"
BUNDLED_FOLDER = Path(__file__).parents[1] / "assets" / "parser"


def checked_parser(parser: str) -> str:
    """`bundled`, `stanza`, or the absolute path of a folder of Stanza models."""
    if parser in (BUNDLED, OFFICIAL):
        return parser
    folder = Path(parser).expanduser().resolve()
    if not (folder / "resources.json").is_file() or not (folder / "en").is_dir():
        raise CmpwbError(
            f"Unknown parser {parser!r}. Use `bundled`, `stanza`, or a folder that holds "
            "resources.json and en/<processor>/<name>.pt."
        )
    return str(folder)


@cache
def parser_key(parser: str) -> str:
    """A folder is known by its contents, so parses survive moving it but not retraining it."""
    if parser == OFFICIAL:
        return parser
    folder = BUNDLED_FOLDER if parser == BUNDLED else Path(checked_parser(parser))
    summary = hashlib.blake2b(digest_size=8)
    for path in sorted(folder.glob("en/*/*.pt")):
        with path.open("rb") as weights:
            summary.update(hashlib.file_digest(weights, "blake2b").digest())
    return f"folder-{summary.hexdigest()}"
