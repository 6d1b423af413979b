"""Rebuild the two bundled pair models from the public corpora and the samples.

    python scripts/build_pair_model.py CORPORA_FOLDER WORK_FOLDER

It takes about a core hour. WORK_FOLDER keeps the parses and the taught labels. Run it after
rebuilding the parser, the structure model or the reader. Neither model sees a test fifth.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from labelled_texts import is_for_tuning, our_pairs, written_pairs
from public_corpora import SOURCES, pair_records, part_of, write_records
from sklearn.linear_model import LogisticRegression
from taught_pairs import PARTS, taught

from cmpwb.formats.source import ReadOptions
from cmpwb.language.parser import Unparsed, load_parser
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
from cmpwb.structures.screening import may_compare
from cmpwb.training.sentence_models import pair_model_bytes, parsed_corpora, sentence_examples
from cmpwb_kernels.machine import Machine
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import open_store
from cmpwb_store.records import Mention, Pair, Record, Sentence

SAMPLES = ("cameras", "phones", "headphones", "unsaid")
# These label favour. A win is a comparison, but their "none" may be one too.
OF_FAVOUR = ("compsent", "pixie")
# How much each corpus counts in fitting the reader's term.
SHARES = {"ours": 3, "compsent": 1, "pixie": 1, "camera": 0.5}
CREDITS = {"compsent": "CompSent-19", "camera": "Camera-COQE", "pixie": "Pixie"}
# A labelled pair's worth in taught ones, the SVM's cost, and the fragments that a file keeps.
LABELLED_TIMES, COST, MOST_FRAGMENTS = 2, 0.06, 480_000


class Row(NamedTuple):
    corpus: str
    sentence: Sentence
    pair: Pair
    example: Example

    @property
    def held(self) -> bool:
        if self.corpus == "ours":
            return self.sentence.id.startswith("tuning")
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


def our_sentences(folder: Path) -> Iterator[Record]:
    for number, record in enumerate(our_pairs(folder)):
        pairs = {pair[:2]: Pair(*pair[:3]) for pair in record.pairs}
        name = f"{'tuning' if is_for_tuning(record) else 'training'}-{number}"
        yield replace(record, id=name, pairs=tuple(pairs.values()), meta={})


def labelled_rows(folder: Path, work: Path) -> list[Row]:
    work.mkdir(parents=True, exist_ok=True)
    records = {name: pair_records(folder, name, "training", "calibration") for name in SOURCES}
    records |= {"ours": list(our_sentences(folder)), "written": list(written_pairs())}
    paths = {name: work / f"{name}.jsonl" for name in records}
    for name, path in paths.items():
        write_records(path, records[name])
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


def taught_examples(folder: Path, work: Path, part: int) -> Iterator[Example]:
    """Their structures come from the features alone, at a fifth of the tagger's cost."""
    recipe, structures = best_recipe(), replace(bundled_structure_model(), tagger=None)
    sentences = list(taught(folder, work, part))
    parses = load_parser(BUNDLED).parse([Unparsed(s.text, None, s.spans) for s in sentences])
    for sentence, parse in zip(sentences, parses, strict=True):
        for _, example in sentence_examples(sentence, parse, recipe, structures):
            yield example._replace(trees=tuple(map(str, example.trees)))


def reading(row: Row) -> PairReading:
    readings = read_pairs(bundled_reader(), row.sentence, [row.pair[:2]])
    return readings.get(row.pair[:2], PairReading())


def says_compared(row: Row) -> bool:
    """Whether its label can be taken to say that the pair is compared, or that it is not."""
    if row.corpus not in OF_FAVOUR or row.pair.label or not may_compare(row.sentence.text):
        return True
    read = reading(row)
    return read.compared < 0 or read.winner is not None


def with_term(kernel: PairClassifier, held: list[Row]) -> PairClassifier:
    """Logistic regression on the kernel's sum and the reader's logit, in the sum's units."""
    sums = kernel.detector.scores(columns([row.example.trees for row in held]))[:, 0]
    logits = [reading(row).compared for row in held]
    sizes = Counter(row.corpus for row in held)
    shares = [
        len(held) * SHARES[row.corpus] / sum(SHARES.values()) / sizes[row.corpus] for row in held
    ]
    labels = [row.pair.label for row in held]
    fit = LogisticRegression().fit(np.column_stack([sums, logits]), labels, shares)
    slope, weight, offset = *fit.coef_[0].tolist(), float(fit.intercept_[0])
    return replace(kernel, slopes=(slope, slope), term=Term(weight / slope, offset / slope))


def trained(rows: list[Row], taught: list[Example]) -> PairClassifier:
    """With only its heaviest fragments, to keep the file small."""
    examples = [row.example for row in rows] * LABELLED_TIMES + taught
    classifier = train_classifier(best_recipe()._replace(C=COST), examples)
    description, arrays = classifier.detector.to_arrays()
    parts = range(len(classifier.views))
    sizes = [np.abs(arrays[f"weights_{part}"][:, 0]) for part in parts]
    least = np.sort(np.concatenate(sizes))[-MOST_FRAGMENTS:][0]
    for part, name in product(parts, ("ids", "weights")):
        arrays[f"{name}_{part}"] = arrays[f"{name}_{part}"][sizes[part] >= least]
    return replace(classifier, detector=Machine.from_arrays(description, arrays))


def write(name: str, classifier: PairClassifier, rows: list[Row], taught: list[Example]) -> None:
    corpora = [CREDITS[corpus] for corpus in CREDITS if any(r.corpus == corpus for r in rows)]
    card = {
        "parser": BUNDLED,
        "corpora": [*corpora, "benchmarks/labels", "sample_corpora", "reviews and discussions"],
        "bundled": True,
        "teacher": "the reader",
        "taught": len(taught),
    }
    card |= {"reader_term": classifier.term._asdict()} if classifier.term else {}
    recipe, examples = best_recipe()._replace(C=COST), [row.example for row in rows] + taught
    content = pair_model_bytes(classifier, recipe, examples, bundled_structure_model(), card)
    BUNDLED_FILES[name].write_bytes(content)
    print(f"{name}: {len(examples):,} pairs, {len(content) / 1e6:.1f} MB")


def build(rows: list[Row], taught: list[Example]) -> None:
    rows = list(filter(says_compared, rows))
    # Pixie counts any preference as a comparison, which a kernel alone learns only at a cost.
    own = [row for row in rows if row.corpus != "pixie"]
    write(KERNEL_ONLY, trained(own, taught), own, taught)
    # The term is fitted on pairs that the kernel has not seen.
    rest, held = ([row for row in rows if row.held == side] for side in (False, True))
    write(BUNDLED, with_term(trained(rest, taught), held), rest, taught)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    public, kept = map(Path, sys.argv[1:])
    labelled = labelled_rows(public, kept)
    build(labelled, [e for part in range(PARTS) for e in taught_examples(public, kept, part)])
