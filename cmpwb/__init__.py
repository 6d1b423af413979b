"""Find comparisons in English text. docs/python.md is the guide.

>>> import cmpwb
>>> nlp = cmpwb.load()
>>> claim = nlp("Much quieter than my old Civic.", subject="Mazda 3").claims[0]
>>> claim.first.entity, claim.relation, claim.second.entity, claim.aspect
('Mazda 3', 'beats', 'Civic', 'noise')
"""

from store.claims import Claim, Party
from store.errors import CmpwbError
from workbench.pairs.word_vectors import word_vectors
from workbench.pipeline.analyser import Analyser, load
from workbench.pipeline.public_explanation import Explanation
from workbench.reasoning.entailment import Entailment, entails
from workbench.text.doc import Doc, FoundStructure, ScoredPair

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
    "entails",
    "load",
    "word_vectors",
]
