"""The fragments that make a pair's score, and what two pairs share."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cmpwb.explanations.parts import READER_VIEW, Fragments
from cmpwb.models.model import Model
from cmpwb.pairs.classifier import PairClassifier, Term
from cmpwb.pairs.instances import given_trees, viewers
from cmpwb.pairs.pair_tree import PairTree
from cmpwb.pairs.recipe import GIVEN_VIEW, KernelChoice, check_view, named_kernel
from cmpwb.pairs.views import Viewer, star
from cmpwb.reader.pair_reading import PairReading, read_pairs
from cmpwb_kernels import Tree
from cmpwb_kernels.kernel import Kernel
from cmpwb_kernels.machine import Contribution
from cmpwb_kernels.shared import SharedFragment, shared_fragments
from cmpwb_store.corpora import holds_trees
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.predictions import stored_trees
from cmpwb_store.records import Corpus, Json, Pair, Parse, Sentence


class Compared(NamedTuple):
    """`value` is the unnormalised kernel, which the shared fragments' weights sum to."""

    trees: tuple[PairTree, PairTree]
    kernel: Kernel
    value: float
    similarity: float
    shared: list[SharedFragment]


def classifier_of(model: Model) -> PairClassifier:
    if model.pairs is None:
        raise CmpwbError(
            f"The model {model.name!r} finds structures, not pairs. Pass another --model."
        )
    return model.pairs


def tree_of(sentence: Sentence, parse: Parse, pair: Pair, view: str, model: Model) -> PairTree:
    """One view of a pair. A line of trees gives its first for any view of text."""
    given = view.startswith(GIVEN_VIEW)
    check_view(view, len(sentence.trees) if given else 0)
    if sentence.trees:
        name = view if given else f"{GIVEN_VIEW}1"
        tree = Tree.parse(given_trees(sentence, [name])[0])
        return PairTree(tree, (None,) * len(tree))
    viewer = model.pairs.viewer if model.pairs else Viewer
    structures = model.find_structures(sentence, parse)
    return viewers(sentence, parse, structures, [pair], viewer)[0].view(view)


def pair_fragments(sentence: Sentence, parse: Parse, pair: Pair, model: Model) -> Fragments:
    classifier = classifier_of(model)
    model.file.check_kind(sentence)
    structures = model.find_structures(sentence, parse)
    seen = [] if sentence.trees else viewers(sentence, parse, structures, [pair], classifier.viewer)
    trees = tuple(
        seen[0].view(view) if seen else tree_of(sentence, parse, pair, view, model)
        for view in classifier.views
    )
    row = [view.tree for view in trees]
    prediction = classifier.predict([row], [(sentence, pair)], model.file.reader.load)[0]
    bias, contributions = classifier.explain(row, prediction)
    views, direction = classifier.views, None
    if seen and (classifier.term or prediction.label):
        readings = read_pairs(model.file.reader.load(), sentence, [pair[:2]])
        reading = readings.get(pair[:2], PairReading())
        direction = _direction(sentence.text, reading) if prediction.label else None
        if classifier.term:
            term, tree = _reader_term(sentence.text, reading, classifier.term, len(views))
            contributions = sorted([term, *contributions], key=lambda each: -abs(each.value))
            views, trees = (*views, READER_VIEW), (*trees, tree)
    return Fragments(prediction, bias, contributions, views, trees, structures, direction)


def _reader_term(
    text: str, reading: PairReading, term: Term, part: int
) -> tuple[Contribution, PairTree]:
    """The reader's share as one more fragment, in a view of its own that holds its cue."""
    cue = reading.cue if reading.compared > 0 else None
    words = f'the reader, from "{cue.of(text)}"' if cue else "the reader"
    tree = star("#reader", [(cue.of(text), cue)] if cue else [])
    return Contribution(part, words, term.of(reading), tuple(range(len(tree.spans))), ()), tree


def fragments_json(explained: Fragments, model: Model) -> Json:
    """A model with no explicit map lists training trees, with the node pairs that count most."""
    detector = classifier_of(model).detector
    fragments = []
    for rank, contribution in enumerate(explained.contributions):
        entry: Json = {
            "fragment": contribution.text,
            "contribution": contribution.value,
            "view": explained.views[contribution.part],
            "words": [span._asdict() for span in explained.words(contribution)],
        }
        if contribution.support is not None:
            entry["instance"] = contribution.support
            if rank < 20:
                part = contribution.part
                trees = (
                    explained.trees[part].tree,
                    detector.support_trees(contribution.support)[part],
                )
                entry["shared"] = shared_json(
                    shared_fragments(detector.parts[part].kernel, *trees)[:5]
                )
        fragments.append(entry)
    answer = explained.prediction._asdict()
    if category := answer.pop("category"):
        answer["class"] = category
    return answer | {
        "direction": explained.direction,
        "bias": explained.bias,
        "fragments": fragments,
    }


def shared_json(shared: Sequence[SharedFragment]) -> list[Json]:
    return [
        {
            "fragment": fragment.text,
            "weight": fragment.weight,
            "nodes": [fragment.nodes_a, fragment.nodes_b],
            "skipped": [fragment.skipped_a, fragment.skipped_b],
        }
        for fragment in shared
    ]


def comparison_kernel(model: Model, choice: KernelChoice) -> tuple[str, Kernel]:
    """The view and kernel to compare with: the model's own if it has only one, else the paper's."""
    parts = model.pairs.detector.parts if model.pairs else ()
    view = "pair-tree"
    settings: Json = {"name": "snk"}
    if model.pairs and len(parts) == 1:
        view, settings = model.pairs.views[0], parts[0].kernel.settings()
        settings["vectors"] = parts[0].kernel.vectors
    settings |= choice.settings() | ({"name": choice.kernel} if choice.kernel else {})
    return choice.view or view, named_kernel(**settings)


def compare_trees(kernel: Kernel, one: PairTree, other: PairTree) -> Compared:
    gram = replace(kernel, normalize=False).gram([one.tree, other.tree])
    similarity = float(gram[0, 1] / np.sqrt(gram[0, 0]) / np.sqrt(gram[1, 1]))
    shared = shared_fragments(kernel, one.tree, other.tree)
    return Compared((one, other), kernel, float(gram[0, 1]), similarity, shared)


def view_batches(
    store: Store, corpus: Corpus, model: Model, part: int, *, labelled: bool
) -> Iterator[list[tuple[str, str]]]:
    """Batches of a pair's id and its tree, in brackets, for the predicted pairs."""
    view = classifier_of(model).views[part]
    if view.startswith(GIVEN_VIEW):
        part = int(view.removeprefix(GIVEN_VIEW)) - 1
    if bool(holds_trees(store, corpus)) == view.startswith(GIVEN_VIEW):
        yield from stored_trees(store, corpus, model.file.maker, part, labelled=labelled)


def _direction(text: str, reading: PairReading) -> str:
    words = f'"{reading.cue.of(text)}"' if reading.cue else "the wording"
    if reading.winner:
        return f"The reader takes the winner from {words}."
    if reading.tie:
        return f"No winner: the reader takes {words} for a tie."
    return "No winner: the reader finds no words that favour either."
