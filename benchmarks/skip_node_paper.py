"""Why the Skip-node kernel wins or loses against the words between two mentions.

    PYTHONPATH=scripts python benchmarks/skip_node_paper.py CORPORA_FOLDER WORK_FOLDER [STUDY...]

The studies are `trees`, `data` and `curve`. The last learns from the parts that
scripts/taught_pairs.py has left in WORK_FOLDER. `data` leaves two corpora there for the tables:

    cmpwb --store WORK_FOLDER/paper.db experiment benchmarks/skip_node_paper.toml --corpus labelled
    cmpwb --store WORK_FOLDER/paper.db experiment benchmarks/skip_node_paper.toml --corpus explicit
"""

import pickle
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from labelled_texts import our_pairs
from public_corpora import pair_records, write_records
from scipy.sparse import csr_matrix
from taught_pairs import PARTS, taught

from cmpwb.evaluation.experiments.dataset import Dataset, load_dataset
from cmpwb.evaluation.experiments.significance import scored_cases
from cmpwb.evaluation.experiments.splits import Split, ranks
from cmpwb.formats.source import ReadOptions
from cmpwb.language.parser import Unparsed, load_parser
from cmpwb.pairs.views import Viewer
from cmpwb.pipeline.ingest import ingest
from cmpwb.pipeline.workers import Workers
from cmpwb_kernels import Tree, make_kernel
from cmpwb_kernels.compiling import Array
from cmpwb_kernels.linear_svm import fit_linear
from cmpwb_kernels.vocabulary import fragment_matrix
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import open_store
from cmpwb_store.records import Pair, Parse, Record, Sentence

SNK, BOW = make_kernel("snk", size=2, distance=3, decay=0.6), make_kernel("bow")
# Each system's kernel, view and C: the best of a few tries on the labelled sentences.
SYSTEMS = {
    "BoW†": (BOW, "bag-between", 1),
    "SNK": (SNK, "pair-tree", 0.5),
    "SNK, joining-tree": (SNK, "joining-tree", 0.5),
}
SHUFFLES, FOLDS = 3, 3
# The paper's corpus of phones.
PAPER_PAIRS = 1_110
_COMPARATIVE = re.compile(r"\b(?:than|superior|inferior|as (?!well )\w+ as)\b", re.IGNORECASE)


def has_comparative(sentence: Sentence, parse: Parse) -> bool:
    return bool(_COMPARATIVE.search(sentence.text)) or any(w.xpos in ("JJR", "RBR") for w in parse)


def stored(work: Path, name: str, records: Iterable[Record] | Path) -> Dataset:
    path = records if isinstance(records, Path) else work / f"paper-{name}.jsonl"
    if not isinstance(records, Path) and not path.exists():
        write_records(path, list(records))
    with open_store(work / "paper.db", create=True) as store:
        ingest(store, name, [path], options=ReadOptions(), on_reject=print)
        return load_dataset(
            store, [get_corpus(store, name)], (), whole=False, workers=Workers(jobs=1)
        )


def our_records(folder: Path) -> Iterator[Record]:
    """An id begins with its export's name."""
    for number, record in enumerate(our_pairs(folder)):
        pairs = tuple({pair[:2]: Pair(*pair[:3]) for pair in record.pairs}.values())
        yield replace(record, id=f"{record.meta['file']}-{number}", pairs=pairs, meta={})


@cache
def labelled(folder: Path, work: Path) -> Dataset:
    return stored(work, "labelled", our_records(folder))


def answers(matrix: csr_matrix, labels: Array, splits: Sequence[Split], cost: float) -> Array:
    guesses = []
    for train, test in splits:
        weights, bias = fit_linear(matrix[train], labels[train], C=cost, balanced=True)
        guesses.append(matrix[test] @ weights + bias > 0)
    return np.concatenate(guesses).astype(int)


def folds(data: Dataset, kept: Array | bool = True, count: int = FOLDS) -> list[Split]:
    """Cross-validation of the kept rows, several times over."""
    rows = np.flatnonzero(np.broadcast_to(kept, data.groups.shape))
    shuffles = [ranks(data.groups[rows], seed) % count for seed in range(SHUFFLES)]
    return [Split(rows[fold != n], rows[fold == n]) for fold in shuffles for n in range(count)]


def report(
    name: str, labels: Array, groups: Array, guesses: dict[str, Array], test: tuple[str, str]
) -> None:
    """F1 over all the tested pairs, and Yeh's p for the two systems of `test`."""
    cases = scored_cases(("0", "1"), labels, np.zeros_like(labels), groups)
    cells = [f"{system} {100 * cases.figures(own)[0, -1]:.1f}" for system, own in guesses.items()]
    p = cases.p_values(*(guesses[system] for system in test))[-1]
    size = f"{len(labels):,} answers, {labels.mean():.0%} compared"
    print(name, size, *cells, f"p = {p:.3f}", sep=" | ", flush=True)


def unparsed(viewer: Viewer) -> Tree:
    """The pair tree's own nodes as a chain, in the order of the text."""
    tree, spans = viewer.view("pair-tree")
    labels = tuple(label for _, label in sorted(zip(spans, tree.labels, strict=True)))
    return Tree(labels, tuple(range(-1, len(labels) - 1)))


def trees(folder: Path, work: Path) -> None:
    data = labelled(folder, work)
    splits, cost = folds(data), SYSTEMS["SNK"][2]
    rows = np.concatenate([split.test for split in splits])

    def guesses(column: list[Tree], distance: int = SNK.distance) -> Array:
        matrix = fragment_matrix(replace(SNK, distance=distance), column, sort=False)[0]
        return answers(matrix, data.labels, splits, cost)

    paper = guesses(data.column("pair-tree"))

    def compare(name: str, changed: Array) -> None:
        both = {"paper": paper, "changed": changed}
        report(name, data.labels[rows], data.groups[rows], both, ("paper", "changed"))

    compare("No skipping", guesses(data.column("pair-tree"), 1))
    compare("A chain, with no parse", guesses(list(map(unparsed, data.viewers()))))


def matrices(datasets: Sequence[Dataset]) -> dict[str, csr_matrix]:
    return {
        name: fragment_matrix(kernel, [t for d in datasets for t in d.column(view)], sort=False)[0]
        for name, (kernel, view, _) in SYSTEMS.items()
    }


def contest(datasets: Sequence[Dataset]) -> Callable[..., None]:
    """Fragments are listed once. Splits number the rows of one dataset after another."""
    features = matrices(datasets)
    labels = np.concatenate([data.labels for data in datasets])
    groups = np.concatenate([data.groups for data in datasets])

    def run(splits: Sequence[Split], title: str) -> None:
        rows = np.concatenate([split.test for split in splits])
        guesses = {
            name: answers(features[name], labels, splits, cost)
            for name, (*_, cost) in SYSTEMS.items()
        }
        report(title, labels[rows], groups[rows], guesses, ("SNK", "BoW†"))

    return run


def data_study(folder: Path, work: Path) -> None:
    data = labelled(folder, work)
    run = contest([data])
    compared = np.bincount(data.sentences, data.labels) > 0
    marked = np.array([has_comparative(*each) for each in data.parsed])
    explicit, bare = (~compared | marked)[data.sentences], ~compared[data.sentences]
    run(folds(data), "All")
    pieces = len(data.ids) // PAPER_PAIRS
    piece = ranks(data.groups, SHUFFLES) % pieces
    for number in range(pieces):
        run(folds(data, piece == number, 5), f"Piece {number + 1}, of the paper's size")
    for name, kept in {
        "Explicit": explicit,
        "Implied": (~compared | ~marked)[data.sentences],
        "Fewer sentences that compare nothing": ~bare | (piece == 0),
    }.items():
        run(folds(data, kept), name)
    records = pair_records(folder, "compsent", "training", "calibration")
    public = stored(work, "compsent-train", records)
    contest([public])(folds(public), "CompSent-19")
    ids = {sentence.id for (sentence, _), kept in zip(data.rows, explicit, strict=True) if kept}
    stored(work, "explicit", (record for record in our_records(folder) if record.id in ids))


def taught_part(folder: Path, work: Path, part: int) -> Dataset:
    """Only sentences whose mentions are all in the text, as the paper's are."""
    sentences = list(taught(folder, work, part))
    if not (path := work / f"parses-{part}.pkl").exists():
        waiting = [Unparsed(sentence.text, None, sentence.spans) for sentence in sentences]
        path.write_bytes(pickle.dumps(load_parser("bundled").parse(waiting)))
    parsed = zip(sentences, pickle.loads(path.read_bytes()), strict=True)
    return Dataset([each for each in parsed if not each[0].subject], 0, None, Workers(jobs=1))


def curve(folder: Path, work: Path) -> None:
    phones = stored(work, "phones-dev", folder / "pairs/phones-dev.jsonl")
    made = [part for part in range(PARTS) if (work / f"taught-{part}.json").exists()]
    if not made:
        sys.exit(f"{work} has no taught labels. Run scripts/taught_pairs.py first.")
    lessons = [taught_part(folder, work, part) for part in made]
    run, tested = contest([phones, *lessons]), len(phones.ids)
    labels = np.concatenate([data.labels for data in lessons])
    print(f"Parts {made}: {len(labels):,} taught pairs, {labels.mean():.0%} compared")
    for size in (*(1000 * 2**n for n in range(8) if 1250 * 2**n < len(labels)), len(labels)):
        run([Split(tested + np.arange(size), np.arange(tested))], f"{size:,} taught pairs")


STUDIES = {"trees": trees, "data": data_study, "curve": curve}

if __name__ == "__main__":
    if len(sys.argv) < 3 or not set(sys.argv[3:]) <= set(STUDIES):
        sys.exit(__doc__)
    corpora, kept_in = map(Path, sys.argv[1:3])
    kept_in.mkdir(parents=True, exist_ok=True)
    for study in sys.argv[3:] or STUDIES:
        STUDIES[study](corpora, kept_in)
