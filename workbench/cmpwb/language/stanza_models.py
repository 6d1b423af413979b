"""Models that Stanza runs: its official ones, a user's own, and any on a GPU."""

import socket
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from cmpwb.language.parser_folder import BUNDLED, BUNDLED_FOLDER, OFFICIAL, checked_parser
from cmpwb.language.tokens import Analysis
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Span

PROCESSORS = "tokenize,mwt,pos,lemma,depparse"


class StanzaModels:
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
                self.pipeline = stanza.Pipeline(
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

    def tokenize(self, texts: Sequence[str]) -> list[list[Span]]:
        if not texts:
            return []
        starts = list(accumulate((len(text) + 2 for text in texts), initial=0))
        spans: list[list[Span]] = [[] for _ in texts]
        for token in self.pipeline("\n\n".join(texts), processors="tokenize,mwt").iter_tokens():
            index = bisect_right(starts, token.start_char) - 1
            # Parts of "don't" may lack offsets, so they are measured off the token.
            lengths = [len(word.text) for word in token.words]
            if sum(lengths) != token.end_char - token.start_char:
                lengths = [token.end_char - token.start_char]
            edges = accumulate(lengths, initial=token.start_char - starts[index])
            spans[index] += map(Span._make, pairwise(edges))
        return spans

    def analyse(self, sentences: Sequence[Sequence[str]]) -> list[list[Analysis]]:
        from stanza import Document

        if not sentences:
            return []
        rows = [[{"id": n, "text": text} for n, text in enumerate(s, 1)] for s in sentences]
        document = Document(rows)
        for name in ("pos", "lemma", "depparse"):
            document = self.pipeline.processors[name].process(document)
        return [[_analysis(word) for word in sentence.words] for sentence in document.sentences]


def _analysis(word: Any) -> Analysis:
    tags = word.upos or "X", word.xpos or "_", word.feats or "_"
    return Analysis(word.lemma or "_", *tags, word.head, word.deprel)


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
