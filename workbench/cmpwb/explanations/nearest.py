"""The labelled pairs that are most like a given one, and what they share with it."""

from collections.abc import Iterable, Iterator, Sequence

from cmpwb.corpora.browsing import stored_parse
from cmpwb.explanations.examples import rough_trees
from cmpwb.explanations.fragments import classifier_of, shared_json, tree_of
from cmpwb.explanations.parts import Fragments, Neighbour
from cmpwb.explanations.wording import answer_words
from cmpwb.models.model import Model
from cmpwb.pairs.instances import Column
from cmpwb.pairs.recipe import GIVEN_VIEW
from cmpwb.pipeline.parsing import fill_parses
from cmpwb.pipeline.workers import Workers
from cmpwb_kernels import Tree
from cmpwb_kernels.kernel import Kernel
from cmpwb_kernels.shared import SharedFragment, nearest, shared_fragments
from cmpwb_store.corpora import holds_trees, list_corpora
from cmpwb_store.database import Store
from cmpwb_store.predictions import labelled_trees
from cmpwb_store.records import Corpus, Json, Sentence, Span
from cmpwb_store.sentences import get_pair, sentence_numbers

_SHARED = 5
_SPARE = 10


def labelled_corpora(store: Store, model: Model) -> list[Corpus]:
    """Those that the model was trained on, if they are here, or failing that every corpus."""
    corpora = list_corpora(store)
    return [corpus for corpus in corpora if corpus.name in model.card["corpora"]] or corpora


def parse_labelled(store: Store, model: Model, workers: Workers) -> None:
    """So that `neighbours` passes over none of them."""
    for corpus in labelled_corpora(store, model) if model.structures else ():
        fill_parses(store, sentence_numbers(store, corpus, "labelled"), model.parser, workers)


def _candidates(store: Store, model: Model) -> Iterator[list[tuple[str, str]]]:
    """Batches of ids and first views: those that predicting stored, and then any others."""
    view = classifier_of(model).views[0]
    given = view.startswith(GIVEN_VIEW)
    place = int(view.removeprefix(GIVEN_VIEW)) - 1 if given else 0
    for corpus in labelled_corpora(store, model):
        if bool(holds_trees(store, corpus)) != given:
            continue
        stored: set[int] = set()
        for batch in labelled_trees(store, corpus, model.file.maker, place):
            stored.update(_sentence(name) for name, _ in batch)
            yield batch
        if not given:
            rest = [n for n in sentence_numbers(store, corpus, "labelled") if n not in stored]
            yield [
                (sentence.pair_id(pair), tree)
                for sentence, pair, tree in rough_trees(store, corpus, rest, model, view)
                if pair.label is not None or pair.category
            ]


def _sentence(pair_id: str) -> int:
    return int(pair_id.partition(":")[0])


def most_alike(
    kernel: Kernel, tree: Tree, own: int, batches: Iterable[Iterable[tuple[str, str]]], count: int
) -> list[str]:
    """Of some ids and trees, the ids of the nearest in sentences other than number `own`."""
    ranked: list[tuple[float, str]] = []
    for batch in batches:
        rows = [row for row in batch if _sentence(row[0]) != own]
        best = nearest(kernel, tree, Column([text for _, text in rows]), count=_SPARE * count)
        ranked += [(value, rows[i][0]) for i, value in best]
    # A sentence's pairs are much alike, so only its nearest is given.
    firsts: dict[int, str] = {}
    for _, name in sorted(ranked, key=lambda entry: -entry[0]):
        firsts.setdefault(_sentence(name), name)
    return list(firsts.values())[:count]


def neighbours(
    store: Store, model: Model, sentence: Sentence, explained: Fragments, *, count: int = 5
) -> list[Neighbour]:
    """In other sentences, under the model's first kernel. It searches those that are parsed."""
    classifier = classifier_of(model)
    kernel, own = classifier.detector.parts[0].kernel, explained.trees[0]
    corpora = labelled_corpora(store, model)
    parsers = list(dict.fromkeys((model.parser, *(corpus.parser for corpus in corpora))))
    found = []
    for name in most_alike(kernel, own.tree, sentence.number, _candidates(store, model), count):
        other, pair = get_pair(store, name)
        parse = stored_parse(store, other, parsers) or ()
        tree = tree_of(other, parse, pair, classifier.views[0], model).tree
        shared = shared_fragments(kernel, own.tree, tree)
        similarity = float(kernel.gram([own.tree], [tree])[0, 0])
        common, label = _common(sentence, own.spans, shared), answer_words(other, pair, pair)
        found.append(Neighbour(other, pair, similarity, label, shared, common))
    return sorted(found, key=lambda near: -near.similarity)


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
