"""Rebuild the word vectors that topics are grouped by. It needs the `train` extra, and two minutes.

    python scripts/build_word_meanings.py CORPORA_FOLDER

A sentence encoder reads "better WORD" for each word, which brings out its sense as an aspect. The
vectors are cut down to the directions in which the aspects of labelled reviews differ most.
"""

import csv
import gzip
import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from cmpwb.catalogue.topics import content_words
from cmpwb.language.meanings import FILE

ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
DIMENSIONS = 128
# Beside the encoder's own words, the table has those that this many reviews use, such as "mpg".
REVIEWS = 10


def review_words(folder: Path) -> set[str]:
    counts: Counter[str] = Counter()
    for path in folder.glob("reviews/*.csv.gz"):
        with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                counts.update(set(content_words(row["text"])))
    return {word for word, count in counts.items() if count >= REVIEWS and not word.isdigit()}


def aspect_words(folder: Path) -> set[str]:
    return {
        word
        for path in folder.glob("reviews/labels/*-train.jsonl")
        for line in path.read_bytes().splitlines()
        for claim in json.loads(line).get("claims", [])
        for word in content_words(claim[-1])
    }


def main(folder: Path) -> None:
    tokenizer, model = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    own = {piece for piece in tokenizer.get_vocab() if piece.isalpha() and piece.isascii()}
    words = sorted(own | review_words(folder) | {"0"}, key=lambda word: (word not in own, word))
    rows = []
    with torch.inference_mode():
        for start in range(0, len(words), 256):
            texts = [f"better {word}" for word in words[start : start + 256]]
            batch = tokenizer(texts, padding=True, return_tensors="pt")
            states = model(**batch).last_hidden_state * batch["attention_mask"][..., None]
            rows.append(torch.nn.functional.normalize(states.sum(1)).numpy())
    table, aspects = np.concatenate(rows), np.isin(words, [*aspect_words(folder)])
    table -= table[aspects].mean(axis=0)
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    table = table @ np.linalg.svd(table[aspects], full_matrices=False)[2][:DIMENSIONS].T
    table *= 63 / np.abs(table).max(axis=1, keepdims=True)
    names = np.frombuffer("\n".join(words).encode(), np.uint8)
    np.savez_compressed(FILE, words=names, table=table.round().astype(np.int8))
    print(f"{len(words):,} words, {FILE.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
