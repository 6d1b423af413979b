"""Rebuild the classifier of the aspect that a cue implies. It takes under a minute.

    python scripts/build_aspects.py CORPORA_FOLDER

benchmarks/labels/aspects.jsonl gives each aspect's cues: written ones, and real ones as a review's
id and offsets. A fifth of the real ones are left out, and scored.
"""

import json
import sys
import zlib
from pathlib import Path

import numpy as np
from labelled_texts import LABELS, given_reviews, our_reviews
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from cmpwb.language.meanings import meaning
from cmpwb.reader.aspects import FILE, cue_words, implied_aspect, word_and_pairs
from cmpwb_store.claims import OVERALL

# Meanings count for more than spellings, so that a word that no cue had finds its aspect.
MEANING = 2.0


def labelled_cues(folder: Path) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """Those to train on, and those to score, each with its aspect."""
    texts = {review.id: review.text for review in given_reviews(folder) + our_reviews(folder)}
    trained, held = [], []
    for row in map(json.loads, (LABELS / "aspects.jsonl").read_bytes().splitlines()):
        trained += [(cue, row["aspect"]) for cue in row["written"]]
        for name, start, end in row["real"]:
            part = trained if zlib.crc32(name.encode()) % 5 else held
            part.append((texts[name][start:end], row["aspect"]))
    return [each for each in trained if cue_words(each[0])], held


def main(folder: Path) -> None:
    trained, held = labelled_cues(folder)
    cues = [cue_words(cue) for cue, _ in trained]
    spelling = CountVectorizer(analyzer=word_and_pairs, min_df=1)
    meanings = MEANING * np.array([np.sum([meaning(w) for w in words], axis=0) for words in cues])
    features = sparse.hstack([meanings, spelling.fit_transform(cues)], format="csr")
    fit = LogisticRegression(C=3, max_iter=300).fit(features, [aspect for _, aspect in trained])
    by_meaning, by_word = np.split(fit.coef_.T, [meanings.shape[1]])
    np.savez_compressed(
        FILE,
        aspects=fit.classes_,
        words=spelling.get_feature_names_out().astype(str),
        by_word=(np.round(by_word * 16) / 16).astype(np.float16),
        by_meaning=(MEANING * by_meaning).astype(np.float32),
        bias=fit.intercept_,
    )
    for name, cases in (("all", held), ("narrower", [c for c in held if c[1] != OVERALL])):
        right = sum(implied_aspect(cue) == aspect for cue, aspect in cases)
        print(f"{name}: {right} of {len(cases)} left-out real cues")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
