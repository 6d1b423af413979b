"""Text in, Universal Dependencies out. Only building a `Parser` loads models."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from cmpwb.language.cleaning import MARKUP
from cmpwb.language.parser_folder import BUNDLED
from cmpwb.language.stanza_models import StanzaModels
from cmpwb.language.tokens import break_at, expand, is_name, locate_tokens
from cmpwb_store.records import Parse, Span, Word

# Parsing time and memory grow with the square of the length, so longer runs go in pieces.
MAX_WORDS = 150
MAX_WORD_CHARS = 30
# Model numbers get random tags, so the parser is shown this in place of a known name.
STAND_IN = "Toyota"
_RUN = re.compile(r"\S+")


class Unparsed(NamedTuple):
    text: str
    tokens: tuple[str, ...] | None = None
    mentions: tuple[Span, ...] = ()


class Parser:
    def __init__(self, parser: str, *, gpu: bool = False) -> None:
        from cmpwb.language.bundled_parser.models import BundledModels

        quick = parser == BUNDLED and not gpu
        self._models = BundledModels() if quick else StanzaModels(parser, gpu=gpu)

    def parse(self, sentences: Sequence[Unparsed]) -> list[Parse]:
        """One tree for each sentence, with a token break at every mention's edge."""
        found = iter(self._tokenize([s for s in sentences if s.tokens is None]))
        grouped = [
            _group(s, next(found) if s.tokens is None else locate_tokens(s.text, s.tokens))
            for s in sentences
        ]
        pieces = [
            [shown for shown, _ in groups[start : start + MAX_WORDS]]
            for groups in grouped
            for start in range(0, len(groups), MAX_WORDS)
        ]
        analysed = iter(self._models.analyse(pieces))
        parses = []
        for sentence, groups in zip(sentences, grouped, strict=True):
            words: list[Word] = []
            root = -1
            while len(words) < len(groups):
                offset = len(words)
                for word in next(analysed):
                    head, relation = word.head - 1 + offset, word.relation
                    if word.head == 0:
                        head, relation = root, "parataxis" if offset else "root"
                        root = root if offset else len(words)
                    shown, spans = groups[len(words)]
                    span = Span(spans[0].start, spans[-1].end)
                    text = span.of(sentence.text)
                    lemma = word.lemma if word.lemma != "_" and shown == text else text
                    tags = (word.upos, word.xpos, word.feats)
                    words.append(Word(*span, text, lemma, *tags, head, relation))
            parses.append(expand(sentence.text, words, [spans for _, spans in groups]))
        return parses

    def _tokenize(self, sentences: Sequence[Unparsed]) -> list[list[Span]]:
        texts = [_readable(sentence) for sentence in sentences]
        return [
            [Span(*run.span()) for token in tokens for run in _RUN.finditer(text, *token)]
            or [Span(0, len(text))]
            for text, tokens in zip(texts, self._models.tokenize(texts), strict=True)
        ]


@cache
def load_parser(parser: str, gpu: bool = False) -> Parser:
    return Parser(parser, gpu=gpu)


def _readable(sentence: Unparsed) -> str:
    """The text at the same offsets, with markup and control characters blanked out."""

    def blank(match: re.Match[str]) -> str:
        named = any(mention.overlaps(Span(*match.span())) for mention in sentence.mentions)
        return match[0] if named else " " * len(match[0])

    text = MARKUP.sub(blank, sentence.text)
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def _group(sentence: Unparsed, tokens: list[Span]) -> list[tuple[str, list[Span]]]:
    """The words to show the parser, each with the tokens that it stands for."""
    names = [span for span in sentence.mentions if is_name(span.of(sentence.text))]
    groups: list[tuple[str, list[Span]]] = []
    previous = None
    for token in break_at(tokens, sentence.mentions):
        name = next((span for span in names if span.overlaps(token)), None)
        if name and name == previous:
            groups[-1][1].append(token)
        else:
            groups.append((STAND_IN if name else token.of(sentence.text)[:MAX_WORD_CHARS], [token]))
        previous = name
    return groups
