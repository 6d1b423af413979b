"""The bundled tokenizer, tagger, lemmatizer and parser in a row."""

import re
from collections.abc import Sequence
from functools import cached_property

from cmpwb.language.bundled_parser.arcs import Attacher
from cmpwb.language.bundled_parser.lemmatizer import Lemmatizer
from cmpwb.language.bundled_parser.tagger import Tagger
from cmpwb.language.bundled_parser.tokenizer import Tokenizer
from cmpwb.language.tokens import Analysis
from cmpwb_store.records import Span

_ASKS, _EXCLAIMS = "?？︖﹖⁇", "!！︕﹗‼"
_MARKS = re.compile(f"[{_ASKS}{_EXCLAIMS}]{{2,}}")


class BundledModels:
    def __init__(self) -> None:
        self._tagger, self._lemmatizer, self._attacher = Tagger(), Lemmatizer(), Attacher()

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer()

    def tokenize(self, texts: Sequence[str]) -> list[list[Span]]:
        return self._tokenizer(texts)

    def analyse(self, sentences: Sequence[Sequence[str]]) -> list[list[Analysis]]:
        # The networks were trained with "?" in place of "?!?".
        shown = [["!?"[w[0] in _ASKS] if _MARKS.fullmatch(w) else w for w in s] for s in sentences]
        # One network at a time, so that its weights stay in the processor's cache.
        tagged = self._tagger(shown)
        lemmas = [
            [self._lemmatizer(word, tag[0]) for word, tag in zip(*each, strict=True)]
            for each in zip(sentences, tagged, strict=True)
        ]
        trees = self._attacher(list(zip(shown, lemmas, tagged, strict=True)))
        return [
            [Analysis(lemma, *tag, *arc) for lemma, tag, arc in zip(*each, strict=True)]
            for each in zip(lemmas, tagged, trees, strict=True)
        ]
