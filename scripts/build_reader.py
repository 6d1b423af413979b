"""Rebuild the bundled reader. It needs the `train` extra, and about two hours of one core.

    python scripts/build_reader.py CORPORA_FOLDER WORK_FOLDER [KIND ...]

WORK_FOLDER keeps a checkpoint after each epoch, and a second run carries on from it. Kinds of
product that are named, such as `games`, are left out; that reader is written to
WORK_FOLDER/reader.cmpwb, for `cmpwb models import`. Run build_pair_model.py afterwards.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from labelled_reviews import as_record, given_reviews, is_for_tuning, our_reviews
from public_corpora import pair_records
from reader_sentences import sentences

from cmpwb.language.cleaning import clean_text
from cmpwb.language.sentences import fingerprint
from cmpwb.pipeline.samples import written_reviews
from cmpwb.reader.component import FOLDER
from cmpwb.reader.training.examples import pair_example, review_example
from cmpwb.reader.training.fitting import Schedule, fit_gate, fit_network
from cmpwb.reader.training.whole import finished, untrained
from cmpwb.reader.words import Vocabulary
from cmpwb.training.reader_model import reader_model_bytes

ENCODER = "intfloat/e5-small-v2"
EPOCHS = 6
GATE_EPOCHS = 4
# The share of each source that an epoch draws: reviews, written reviews, generated sentences, and
# the three corpora of pairs.
SHARES = (0.65, 1, 1 / 6, 0.65, 0.7, 0.55)


def main(folder: Path, work: Path, left_out: list[str]) -> None:
    work.mkdir(parents=True, exist_ok=True)
    torch.set_flush_denormal(True)
    given = [r for r in given_reviews(folder) if r.id.partition("-")[0] not in left_out]
    held = list(filter(is_for_tuning, given))
    reviews = [record for record in given if not is_for_tuning(record)]
    reviews += [r for r in our_reviews(folder) if r.id.partition("-")[0] not in left_out]
    sources = [
        list(map(review_example, reviews)),
        list(map(review_example, written_reviews())),
        [review_example(as_record(sentence)) for sentence in sentences(0, 18_000)],
        *(
            [
                pair_example(r, loose=name != "compsent")
                for r in pair_records(folder, name, "training")
            ]
            for name in ("compsent", "camera", "pixie")
        ),
    ]
    network, gate, tokenizer = untrained(ENCODER)
    vocabulary = Vocabulary(tokenizer)
    fit_gate(gate, [*sources[0], *sources[1], *sources[2][:2000]], vocabulary, GATE_EPOCHS)
    fit_network(
        network,
        gate,
        sources,
        vocabulary,
        Schedule(EPOCHS, SHARES, 2e-4),
        checkpoint=work / "checkpoint.pt",
        on_progress=lambda done, loss: print(f"\r{done:.1%}, loss {loss:5.2f}", end="", flush=True),
    )
    files = finished(network, gate, tokenizer, held)
    seen = np.unique(np.fromiter((fingerprint(clean_text(r.text)) for r in reviews), np.uint64))
    if left_out:
        card = {"corpora": ["reviews"], "examples": len(reviews), "learner": ENCODER}
        (work / "reader.cmpwb").write_bytes(reader_model_bytes(files, seen, card))
        return
    for name, content in files.items():
        (FOLDER / name).write_bytes(content)
    np.save(FOLDER / "trained_on.npy", seen)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
