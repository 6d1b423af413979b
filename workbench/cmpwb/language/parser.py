"""Stanza: text in, Universal Dependencies out. Only building a `Parser` imports torch."""

import re
import socket
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from cmpwb.language.cleaning import MARKUP
from cmpwb.language.parser_folder import BUNDLED, BUNDLED_FOLDER, OFFICIAL, checked_parser
from cmpwb.language.tokens import break_at, expand, is_name, locate_tokens
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Parse, Span, Word

# Parsing time and memory grow with the square of the length, so longer runs go in pieces.
MAX_WORDS = 150
MAX_WORD_CHARS = 30
# Model numbers get random tags, so the parser is shown this in place of a known name.
STAND_IN = "Toyota"
PROCESSORS = "tokenize,mwt,pos,lemma,depparse"


class Unparsed(NamedTuple):
    text: str
    tokens: tuple[str, ...] | None = None
    mentions: tuple[Span, ...] = ()


class Parser:
    def __init__(self, parser: str, *, gpu: bool = False) -> None:
        from unittest.mock import patch

        import stanza
        import torch

        if gpu and not torch.cuda.is_available():
            raise CmpwbError("--gpu was given, but PyTorch sees no CUDA device. Leave it out.")
        # Processes scale better than torch's threads do on models this small.
        torch.set_num_threads(1)
        if parser == OFFICIAL:
            folder = official_folder()
        else:
            folder = BUNDLED_FOLDER if parser == BUNDLED else Path(checked_parser(parser))
        try:
            # Stanza makes optimisers even to predict, and the first of them imports torch's
            # compiler, which takes longer than loading all the models.
            with patch("stanza.models.common.utils.dispatch_optimizer"):
                self._pipeline = stanza.Pipeline(
                    "en",
                    dir=str(folder),
                    processors=PROCESSORS,
                    download_method=None,
                    use_gpu=gpu,
                    logging_level="ERROR",
                    tokenize_no_ssplit=True,
                    tokenize_max_seqlen=1000,
                    tokenize_batch_size=64,
                    pos_batch_size=128,
                    lemma_batch_size=500,
                    depparse_batch_size=1200,
                )
        except Exception as error:  # Stanza and torch share no error class.
            raise CmpwbError(f"The Stanza models in {folder} cannot be loaded: {error}") from error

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
        analysed = iter(self._analyse(pieces))
        parses = []
        for sentence, groups in zip(sentences, grouped, strict=True):
            words: list[Word] = []
            root = -1
            while len(words) < len(groups):
                offset = len(words)
                for word in next(analysed).words:
                    head, relation = word.head - 1 + offset, word.deprel
                    if word.head == 0:
                        head, relation = root, "parataxis" if offset else "root"
                        root = root if offset else len(words)
                    spans = groups[len(words)][1]
                    span = Span(spans[0].start, spans[-1].end)
                    text = span.of(sentence.text)
                    lemma = word.lemma if word.lemma and word.text == text else text
                    tags = (word.upos or "X", word.xpos or "_", word.feats or "_")
                    words.append(Word(*span, text, lemma, *tags, head, relation))
            parses.append(expand(sentence.text, words, [spans for _, spans in groups]))
        return parses

    def _tokenize(self, sentences: Sequence[Unparsed]) -> list[list[Span]]:
        if not sentences:
            return []
        texts = [_readable(sentence) for sentence in sentences]
        starts = list(accumulate((len(text) + 2 for text in texts), initial=0))
        joined = "\n\n".join(texts)
        spans: list[list[Span]] = [[] for _ in texts]
        for token in self._pipeline(joined, processors="tokenize,mwt").iter_tokens():
            index = bisect_right(starts, token.start_char) - 1
            # Parts of "don't" may lack offsets, so they are measured off the token.
            lengths = [len(word.text) for word in token.words]
            if sum(lengths) != token.end_char - token.start_char:
                lengths = [token.end_char - token.start_char]
            for start, end in pairwise(
                accumulate(lengths, initial=token.start_char - starts[index])
            ):
                runs = re.compile(r"\S+").finditer(texts[index], start, end)
                spans[index].extend(Span(*run.span()) for run in runs)
        return [found or [Span(0, len(text))] for found, text in zip(spans, texts, strict=True)]

    def _analyse(self, sentences: list[list[str]]) -> Any:
        from stanza import Document

        if not sentences:
            return []
        rows = [[{"id": n, "text": text} for n, text in enumerate(s, 1)] for s in sentences]
        document = Document(rows)
        for name in ("pos", "lemma", "depparse"):
            document = self._pipeline.processors[name].process(document)
        return document.sentences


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


def official_folder() -> Path:
    """Stanza checks each file against its list of checksums, and fetches only those that fail.

    So a download that was cut short is completed, and a whole one needs no network.
    """
    import stanza
    from stanza.resources.common import DEFAULT_MODEL_DIR

    folder = Path(DEFAULT_MODEL_DIR)
    complete = partial(stanza.download, "en", str(folder), processors=PROCESSORS, verbose=False)
    # Stanza's downloads set no timeout of their own.
    timeout = socket.getdefaulttimeout()
    socket.setdefaulttimeout(60)
    try:
        if (folder / "resources.json").is_file():
            # If this fails, the list itself may be damaged or out of date.
            with suppress(Exception):
                complete(download_json=False)
                return folder
        complete()
    except Exception as error:  # They surface as raw requests and hub errors.
        raise CmpwbError(
            f"Stanza's official English models could not be downloaded ({type(error).__name__}). "
            "Check the network and run the command again to resume, or use `--parser bundled`."
        ) from error
    finally:
        socket.setdefaulttimeout(timeout)
    return folder
