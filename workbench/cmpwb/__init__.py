"""Find comparisons in English text. docs/python.md is the guide.

>>> import cmpwb
>>> nlp = cmpwb.load()
>>> claim = nlp("Much quieter than my old Civic.", subject="Mazda 3").claims[0]
>>> claim.first.entity, claim.relation, claim.second.entity, claim.aspect
('Mazda 3', 'beats', 'Civic', 'noise')
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

# onnxruntime reports to Microsoft unless this is set before it is imported. Every process that
# runs our code imports this file first, worker processes and Dask's included.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from cmpwb.analyser import Analyser, load
    from cmpwb.explanations.explanation import Explanation
    from cmpwb.inference import entails
    from cmpwb.language.doc import Doc, FoundStructure, ScoredPair
    from cmpwb.pairs.word_vectors import word_vectors
    from cmpwb.reasoning.entailment import Entailment
    from cmpwb.workbench import Workbench
    from cmpwb.workbench import open as open
    from cmpwb_store.claims import Claim, Party
    from cmpwb_store.errors import CmpwbError

__all__ = [
    "Analyser",
    "Claim",
    "CmpwbError",
    "Doc",
    "Entailment",
    "Explanation",
    "FoundStructure",
    "Party",
    "ScoredPair",
    "Workbench",
    "entails",
    "load",
    "word_vectors",
]
# `from cmpwb import *` must not replace the built-in `open`.
_PUBLIC = (*__all__, "open")
# Searched in this order when a name is first used, so that the command starts at once.
_HOMES = (
    "cmpwb_store.claims",
    "cmpwb_store.errors",
    "cmpwb.workbench",
    "cmpwb.analyser",
    "cmpwb.explanations.explanation",
    "cmpwb.language.doc",
    "cmpwb.pairs.word_vectors",
    "cmpwb.inference",
)


def __getattr__(name: str) -> Any:
    for home in map(import_module, _HOMES if name in _PUBLIC else ()):
        if hasattr(home, name):
            return getattr(home, name)
    raise AttributeError(f"module 'cmpwb' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *_PUBLIC]
