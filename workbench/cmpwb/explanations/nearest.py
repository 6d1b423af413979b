"""The labelled pairs that are most like a given one, and what they share with it."""

from collections.abc import Sequence

from cmpwb.explanations.fragments import classifier_of, shared_json, view_batches
from cmpwb.explanations.parts import Fragments, Neighbour
from cmpwb.explanations.wording import answer_words
from cmpwb.models.model import Model
from cmpwb.pairs.instances import Column
from cmpwb.pipeline.prediction import fill_predictions
from cmpwb.pipeline.workers import Workers
from cmpwb_kernels import Tree
from cmpwb_kernels.shared import SharedFragment, nearest, shared_fragments
from cmpwb_store.corpora import list_corpora
from cmpwb_store.database import Store
from cmpwb_store.records import Corpus, Json, Sentence, Span
from cmpwb_store.sentences import get_pair, sentence_numbers

_SHARED = 5
_SPARE = 10


def labelled_corpora(store: Store, model: Model) -> list[Corpus]:
    """Those that the model was trained on, if they are here, or failing that every corpus."""
    corpora = list_corpora(store)
    return [corpus for corpus in corpora if corpus.name in model.card["corpora"]] or corpora


def predict_labelled(store: Store, model: Model, workers: Workers) -> None:
    """Store the trees that `neighbours` searches."""
    for corpus in labelled_corpora(store, model) if model.structures else ():
        fill_predictions(store, sentence_numbers(store, corpus, "labelled"), model.file, workers)


def neighbours(
    store: Store, model: Model, sentence: Sentence, explained: Fragments, *, count: int = 5
) -> list[Neighbour]:
    """In other sentences, under the model's first kernel. It searches what predicting stored."""
    classifier = classifier_of(model)
    kernel, own = classifier.detector.parts[0].kernel, explained.trees[0]
    ranked: list[tuple[float, str, str]] = []
    for corpus in labelled_corpora(store, model):
        for batch in view_batches(store, corpus, model, 0, labelled=True):
            rows = [row for row in batch if not row[0].startswith(f"{sentence.number}:")]
            trees = Column([text for _, text in rows])
            best = nearest(kernel, own.tree, trees, count=_SPARE * count)
            ranked += [(value, *rows[i]) for i, value in best]
    # A sentence's pairs are much alike, so only its nearest is given.
    firsts: dict[str, tuple[float, str, str]] = {}
    for entry in sorted(ranked, key=lambda entry: -entry[0]):
        firsts.setdefault(entry[1].partition(":")[0], entry)
    found = []
    for similarity, name, tree in list(firsts.values())[:count]:
        other, pair = get_pair(store, name)
        shared = shared_fragments(kernel, own.tree, Tree.parse(tree))
        common = _common(sentence, own.spans, shared)
        label = answer_words(other, pair, pair)
        found.append(Neighbour(other, pair, similarity, label, shared, common))
    return found


def _common(sentence: Sentence, spans: Sequence[Span | None], shared: list[SharedFragment]) -> str:
    """The sentence's words that both have, with … for a gap. Trees have only their fragments."""
    if sentence.trees:
        return " ".join(each.text for each in shared[:3])
    matched = {span for each in shared for node in each.nodes_a if (span := spans[node])}
    words, end = [], None
    for span in sorted(matched):
        if span.start < span.end and not any(map(span.overlaps, sentence.spans)):
            words += ["…"] * bool(end and sentence.text[end : span.start].strip())
            words.append(span.of(sentence.text))
            end = span.end
    return " ".join(words)


def neighbour_json(near: Neighbour) -> Json:
    sentence, pair = near.sentence, near.pair
    return {
        "id": near.id,
        "similarity": near.similarity,
        "label": sentence.category or (pair.category if pair.label is None else pair.label),
        "winner": pair.winner,
        "class": pair.category,
        "text": sentence.text,
        "shared": shared_json(near.shared[:_SHARED]),
    }
