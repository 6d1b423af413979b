"""Rebuild the two bundled pair models from the public corpora and the samples.

    python scripts/build_pair_model.py CORPORA_FOLDER WORK_FOLDER

WORK_FOLDER keeps the parses, so a second run takes two minutes. Run it after rebuilding the parser,
the structure model or the reader. Neither model sees the test fifth of any corpus.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from public_corpora import SOURCES, pair_records, part_of, write_records
from sklearn.linear_model import LogisticRegression

from cmpwb.formats.source import ReadOptions
from cmpwb.language.parser_folder import BUNDLED
from cmpwb.language.sentences import fingerprint
from cmpwb.language.tokens import is_name
from cmpwb.models.files import BUNDLED_FILES, KERNEL_ONLY
from cmpwb.pairs.classifier import PairClassifier, Term, train_classifier
from cmpwb.pairs.instances import Example, columns
from cmpwb.pairs.recipe import best_recipe
from cmpwb.pipeline.ingest import ingest
from cmpwb.pipeline.samples import FOLDER
from cmpwb.pipeline.workers import Workers
from cmpwb.reader.component import bundled_reader
from cmpwb.reader.pair_reading import PairReading, read_pairs
from cmpwb.structures.model import bundled_structure_model
from cmpwb.training.sentence_models import pair_model_bytes, parsed_corpora, sentence_examples
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import open_store
from cmpwb_store.records import Mention, Pair, Sentence

SAMPLES = ("cameras", "phones", "headphones", "unsaid")


class Row(NamedTuple):
    corpus: str
    sentence: Sentence
    pair: Pair
    example: Example

    @property
    def held(self) -> bool:
        return self.corpus in SOURCES and part_of(self.sentence.text) == "calibration"


def with_unsaid_subject(sentence: Sentence) -> Iterator[Sentence]:
    """The corpora have no implicit mentions, so some sentences are recast as having one.

    Where every mention is a name and they are compared with each other, or nothing is compared
    at all, a product under review that goes unnamed takes part in no comparison.
    """
    mentions = sentence.mentions or ()
    named = all(m.span and is_name(m.span.of(sentence.text)) for m in mentions)
    compared = any(pair.label for pair in sentence.pairs)
    if (
        named
        and (compared or " than " not in sentence.text)
        and fingerprint(sentence.text) % 6 == 0
    ):
        pairs = tuple(Pair(0, position + 1, 0) for position in range(len(mentions)))
        yield replace(sentence, mentions=(Mention(None, "subject"), *mentions), pairs=pairs)


def labelled_rows(folder: Path, work: Path) -> list[Row]:
    work.mkdir(parents=True, exist_ok=True)
    paths = {name: work / f"{name}.jsonl" for name in SOURCES}
    for name, path in paths.items():
        write_records(path, pair_records(folder, name, "training", "calibration"))
    paths |= {name: FOLDER / f"{name}.jsonl" for name in SAMPLES}
    recipe, structures, rows = best_recipe(), bundled_structure_model(), []
    with open_store(work / "pairs.db", create=True) as store:
        for name, path in paths.items():
            ingest(store, name, [path], options=ReadOptions(), on_reject=print)
            corpus = get_corpus(store, name)
            for sentence, parse in parsed_corpora(
                store, [corpus], "labelled", BUNDLED, Workers(jobs=1)
            ):
                for variant in (
                    sentence,
                    *(() if sentence.subject else with_unsaid_subject(sentence)),
                ):
                    examples = sentence_examples(variant, parse, recipe, structures)
                    rows += [Row(name, variant, pair, example) for pair, example in examples]
    return rows


def with_term(kernel: PairClassifier, held: list[Row]) -> PairClassifier:
    """Logistic regression on the kernel's sum and the reader's logit, in the sum's units."""
    sums = kernel.detector.scores(columns([row.example.trees for row in held]))[:, 0]
    logits = [
        read_pairs(bundled_reader(), row.sentence).get(row.pair[:2], PairReading()).compared
        for row in held
    ]
    # Each corpus counts alike, however few its pairs.
    sizes = Counter(row.corpus for row in held)
    shares = [len(held) / len(sizes) / sizes[row.corpus] for row in held]
    labels = [row.pair.label for row in held]
    fit = LogisticRegression().fit(np.column_stack([sums, logits]), labels, shares)
    slope, weight, offset = *fit.coef_[0].tolist(), float(fit.intercept_[0])
    return replace(kernel, slopes=(slope, slope), term=Term(weight / slope, offset / slope))


def write(name: str, classifier: PairClassifier, rows: list[Row], corpora: list[str]) -> None:
    card = {"parser": BUNDLED, "corpora": [*corpora, "sample_corpora"], "bundled": True}
    card |= {"reader_term": classifier.term._asdict()} if classifier.term else {}
    examples, structures = [row.example for row in rows], bundled_structure_model()
    content = pair_model_bytes(classifier, best_recipe(), examples, structures, card)
    BUNDLED_FILES[name].write_bytes(content)
    print(f"{name}: {len(rows):,} pairs, {len(content) / 1e6:.1f} MB")


def build(rows: list[Row]) -> None:
    # Pixie counts any preference as a comparison, which a kernel alone learns only at a cost.
    own = [row for row in rows if row.corpus != "pixie"]
    alone = train_classifier(best_recipe(), [row.example for row in own])
    write(KERNEL_ONLY, alone, own, ["CompSent-19", "Camera-COQE"])
    kernel = train_classifier(best_recipe(), [row.example for row in rows if not row.held])
    both = with_term(kernel, [row for row in rows if row.held])
    # Once the term is fitted, the kernel may learn from the pairs that were held for that.
    whole = train_classifier(best_recipe(), [row.example for row in rows])
    corpora = ["CompSent-19", "Camera-COQE", "Pixie"]
    write(BUNDLED, replace(both, detector=whole.detector), rows, corpora)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    build(labelled_rows(*map(Path, sys.argv[1:])))
