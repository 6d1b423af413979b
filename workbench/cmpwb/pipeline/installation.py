"""Telling one installation of cmpwb from another."""

import hashlib
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from cmpwb.code_digest import bare_code


@cache
def installation() -> str:
    """A digest of this cmpwb's code, its bundled models and the onnxruntime that runs them."""
    total = hashlib.blake2b(version("onnxruntime").encode(), digest_size=8)
    roots = [Path(str(files(package))) for package in ("cmpwb_kernels", "cmpwb_store", "cmpwb")]
    for root in roots:
        for path in sorted(root.rglob("*.py"), key=Path.as_posix):
            total.update(bare_code(path).encode())
    for path in sorted((roots[-1] / "assets").rglob("*"), key=Path.as_posix):
        if path.suffix in (".cmpwb", ".gz", ".json", ".npz", ".onnx", ".pt"):
            total.update(path.read_bytes())
    return total.hexdigest()
