"""A digest of the code that an answer depends on, so that a change outdates what is stored."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

_QUOTED = r'"""(?:[^"\\]++|\\.|"(?!""))*+"""|"(?:[^"\\\n]++|\\.)*+"'
# Strings and comments. Python's own parser would add most of a second to every command.
_PIECE = re.compile("({}|{}|#[^\n]*+)".format(_QUOTED, _QUOTED.replace('"', "'")), re.S)
_IMPORT = re.compile(r"^ *from (cmpwb[\w.]*) import (\([^)]*\)|.*)", re.M)
_FOR_TYPES = re.compile(r"^if TYPE_CHECKING:\n(?: .*\n)*", re.M)
_TABLE = re.compile(r'"assets" / "([^"]+\.(?:gz|npz|json|txt))"')
# These hold answers and show them, and work none out.
_BYSTANDERS = re.compile(r"cmpwb\.language\.doc|cmpwb_store(?!\.(claims|records)$).*")


@cache
def code_digest(*patterns: str) -> str:
    """Of these files of the package, the code that they import, and the word tables that it reads.

    Comments and docstrings are left out. onnxruntime's version counts if any of the code uses it.
    """
    package = _folder("cmpwb")
    waiting, found = [path for pattern in patterns for path in package.glob(pattern)], {}
    while waiting:
        if (path := waiting.pop()) not in found:
            found[path] = bare_code(path)
            waiting += _imported(found[path])
    total = hashlib.blake2b(digest_size=8)
    for code in sorted(found.values()):
        total.update(code.encode())
        for name in _TABLE.findall(code):
            total.update((package / "assets" / name).read_bytes())
        if re.search(r"^ *(import|from) onnxruntime", code, re.M):
            total.update(version("onnxruntime").encode())
    return total.hexdigest()


@cache
def bare_code(path: Path) -> str:
    """The file without its comments, docstrings and blank lines."""
    kept: list[str] = []
    plain = ""
    parts = _PIECE.split(path.read_text(encoding="utf-8"))
    for code, piece in zip(parts[::2], [*parts[1::2], ""], strict=True):
        plain += code
        opens = (not kept and not plain.strip()) or re.search(r":\s*\n *\Z", plain[-200:])
        if piece[:1] != "#" and not (piece[:3] == '"""' and opens):
            kept += [re.sub(r"\s*\n", "\n", plain if kept else plain.lstrip()), piece]
            plain = ""
    return "".join(kept)


@cache
def _folder(package: str) -> Path:
    return Path(str(files(package)))


def _imported(code: str) -> Iterator[Path]:
    for module, names in _IMPORT.findall(_FOR_TYPES.sub("", code)):
        for name in (module, *(f"{module}.{each}" for each in re.findall(r"\w+", names))):
            package, *parts = name.split(".")
            if name != "cmpwb" and not _BYSTANDERS.fullmatch(name):
                base = _folder(package).joinpath(*parts)
                # Some disks ignore case, and `Reader` is no file.
                paths = (base.with_suffix(".py"), base / "__init__.py") if name.islower() else ()
                yield from (path for path in paths if path.is_file())
