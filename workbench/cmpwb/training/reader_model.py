"""Training a reader on a corpus's labelled reviews and the user's corrections."""

import random
from collections.abc import Sequence

import numpy as np

from cmpwb.corrections.stored import corpus_corrections
from cmpwb.formats.output.model_file import nest, pack
from cmpwb.language.parser_folder import BUNDLED
from cmpwb.language.sentences import fingerprint
from cmpwb.models.files import bundled_file
from cmpwb.pipeline.progress import Progress
from cmpwb.pipeline.samples import written_reviews
from cmpwb.reader.component import bundled_files, bundled_reader
from cmpwb.reader.training.adapting import ANCHORS, refit_heads
from cmpwb.reader.training.examples import corrected_example, review_example
from cmpwb.reader.words import Array
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Corpus, Json, Record
from cmpwb_store.reviews import document_numbers, load_documents


def train_claims(
    store: Store,
    corpora: Sequence[Corpus],
    *,
    encoder: str | None,
    epochs: int,
    progress: Progress,
) -> bytes:
    """The model's file. It holds the whole reader, so that it outlives the bundled one."""
    reviews: list[Record] = []
    corrected, texts = [], []
    untouched: set[int] = set()
    for corpus in corpora:
        numbers = document_numbers(store, corpus)
        labelled = load_documents(store, document_numbers(store, corpus, labelled=True))
        reviews += labelled.values()
        ruled = corpus_corrections(store, corpus, numbers, gold=False)
        untouched |= set(numbers) - ruled.keys() - labelled.keys()
        for number, record in load_documents(store, list(ruled)).items():
            corrected += [corrected_example(record, r.about, r.now) for r in ruled[number]]
            texts.append(record.text)
    if not reviews and not corrected:
        names = ", ".join(corpus.name for corpus in corpora)
        raise CmpwbError(
            f"There are no labelled reviews or corrected claims in {names}. Ingest reviews with "
            "their labels, or correct some claims with `cmpwb label`."
        )
    seen = np.fromiter(map(fingerprint, [*texts, *(r.text for r in reviews)]), np.uint64)
    if encoder:
        try:
            from cmpwb.reader.training.whole import train_reader
        except ImportError as error:
            raise CmpwbError(
                f"--encoder needs {error.name}. Install cmpwb with its [train] extra."
            ) from error
        files = train_reader(encoder, reviews, written_reviews(), corrected, epochs, progress)
    else:
        examples = [*map(review_example, reviews), *corrected]
        heads = refit_heads(bundled_reader(), examples, _anchors(store, untouched), progress)
        files = bundled_files() | {"heads.npz": heads.to_bytes()}
        seen = np.concatenate([seen, bundled_file().reviews_seen()])
    card = {
        "corpora": [corpus.name for corpus in corpora],
        "examples": len(reviews) + len(corrected),
        "learner": f"the whole of {encoder}" if encoder else "the bundled reader's heads",
    }
    return reader_model_bytes(files, seen, card)


def _anchors(store: Store, numbers: set[int]) -> list[Record]:
    """A sample of these documents, and written reviews, which are rich in claims."""
    drawn = random.Random(0).sample(sorted(numbers), min(ANCHORS, len(numbers)))
    return [*load_documents(store, drawn).values(), *written_reviews()[:ANCHORS:2]]


def reader_model_bytes(files: dict[str, bytes], seen: Array, card: Json) -> bytes:
    """`seen` holds the fingerprints of the texts that the reader was trained on."""
    card = card | {"task": "claims", "parser": BUNDLED}
    arrays = nest("reader", {name: np.frombuffer(f, np.uint8) for name, f in files.items()})
    return pack({"card": card}, arrays | {"trained_on": np.unique(seen)})
