"""The fragments that make a pair's score."""

from collections.abc import Sequence

from cmpwb.explanations.parts import READER_VIEW, Fragments
from cmpwb.models.model import Model
from cmpwb.pairs.classifier import PairClassifier, Term
from cmpwb.pairs.instances import given_trees, viewers
from cmpwb.pairs.pair_tree import PairTree
from cmpwb.pairs.recipe import GIVEN_VIEW, check_view
from cmpwb.pairs.views import Viewer, star
from cmpwb.reader.pair_reading import PairReading, read_pairs
from cmpwb_kernels import Tree
from cmpwb_kernels.machine import Contribution
from cmpwb_kernels.shared import SharedFragment, shared_fragments
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json, Pair, Parse, Sentence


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
                own, kernel = explained.trees[part].tree, detector.parts[part].kernel
                theirs = detector.support_trees(contribution.support)[part]
                entry["shared"] = shared_json(shared_fragments(kernel, own, theirs)[:5])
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


def _direction(text: str, reading: PairReading) -> str:
    words = f'"{reading.cue.of(text)}"' if reading.cue else "the wording"
    if reading.winner:
        return f"The reader takes the winner from {words}."
    if reading.tie:
        return f"No winner: the reader takes {words} for a tie."
    return "No winner: the reader finds no words that favour either."
