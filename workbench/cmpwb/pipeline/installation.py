"""Telling one installation of cmpwb from another."""

import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path


@cache
def installation() -> str:
    """A digest of this cmpwb's code and bundled models. Two checkouts may share a version."""
    total = hashlib.blake2b(digest_size=8)
    for package in ("cmpwb_kernels", "cmpwb_store", "cmpwb"):
        root = Path(str(files(package)))
        for path in sorted(root.rglob("*"), key=Path.as_posix):
            if path.suffix == ".py":
                total.update(path.read_text(encoding="utf-8").encode())
            elif path.suffix in (".cmpwb", ".gz", ".npz", ".onnx", ".pt"):
                total.update(path.read_bytes())
    return total.hexdigest()
