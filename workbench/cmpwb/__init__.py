"""Find comparisons in English text. docs/python.md is the guide.

>>> import cmpwb
>>> nlp = cmpwb.load()
>>> claim = nlp("Much quieter than my old Civic.", subject="Mazda 3").claims[0]
>>> claim.first.entity, claim.relation, claim.second.entity, claim.aspect
('Mazda 3', 'beats', 'Civic', 'noise')
"""

from cmpwb.analyser import Analyser, load
from cmpwb.explanations.public_explanation import Explanation
from cmpwb.language.doc import Doc, FoundStructure, ScoredPair
from cmpwb.pairs.word_vectors import word_vectors
from cmpwb.reasoning.entailment import Entailment, entails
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
    "entails",
    "load",
    "word_vectors",
]
