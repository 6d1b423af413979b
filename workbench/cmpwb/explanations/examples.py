"""The trees of stored pairs, made from their parses, for a model that may not have scored them."""

from collections.abc import Iterator, Sequence

from cmpwb.language.parser_folder import parser_key
from cmpwb.models.model import Model
from cmpwb.pairs.instances import viewers
from cmpwb.pairs.recipe import GIVEN_VIEW
from cmpwb.pairs.views import Viewer
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb_store.corpora import holds_trees
from cmpwb_store.database import Store
from cmpwb_store.parses import load_parses
from cmpwb_store.predictions import load_predicted_structures
from cmpwb_store.records import Corpus, Pair, Parse, Sentence
from cmpwb_store.sentences import batches, sentence_numbers

# About this many of a corpus's pairs say how common a fragment is.
SAMPLE = 1000
_MOST_KEPT = 100_000
# Each sentence's trees, in brackets. The TUI asks for the same ones at every pair.
_made: dict[object, list[str]] = {}


def rough_trees(
    store: Store, corpus: Corpus, numbers: Sequence[int], model: Model, view: str
) -> Iterator[tuple[Sentence, Pair, str]]:
    """Each pair of the sentences that are parsed, with its tree in brackets.

    No model runs. So where no structures are stored, an unnamed mention may stand elsewhere than
    the model would put it, and the view `verdict` has no roles.
    """
    if view.startswith(GIVEN_VIEW) or holds_trees(store, corpus):
        # As in `tree_of`, a line of trees gives its first for any view of text.
        place = int(view.removeprefix(GIVEN_VIEW)) - 1 if view.startswith(GIVEN_VIEW) else 0
        for sentences in batches(store, numbers):
            yield from ((s, s.pairs[0], s.trees[place]) for s in sentences if s.trees[place:])
        return
    viewer = model.pairs.viewer if model.pairs else Viewer
    made_by, key = (model.file.maker, view), Pipeline(model.file).keys.structures
    for sentences in batches(store, numbers):
        if len(_made) > _MOST_KEPT:
            _made.clear()
        names = {s.number: (made_by, s.text, s.mentions, s.subject) for s in sentences}
        known = {number: _made.get(name) for number, name in names.items()}
        lacking = [number for number, trees in known.items() if trees is None]
        parses: dict[int, Parse] = {}
        for parser in dict.fromkeys((model.parser, corpus.parser)):
            parses = load_parses(store, lacking, parser_key(parser)) | parses
        structures = load_predicted_structures(store, lacking, key)
        for sentence in sentences:
            number, pairs = sentence.number, sentence.all_pairs()
            if number in parses:
                seen = viewers(sentence, parses[number], structures.get(number, ()), pairs, viewer)
                known[number] = _made[names[number]] = [str(v.view(view).tree) for v in seen]
            yield from ((sentence, *both) for both in zip(pairs, known[number] or (), strict=False))


def sampled_trees(store: Store, corpus: Corpus, model: Model, view: str) -> dict[str, str]:
    """By id, the first pair of each of some sentences, which are spread over the corpus."""
    numbers = sentence_numbers(store, corpus, "paired")
    chosen = numbers[:: 1 + (len(numbers) - 1) // SAMPLE] if numbers else []
    firsts: dict[int, tuple[str, str]] = {}
    for sentence, pair, tree in rough_trees(store, corpus, chosen, model, view):
        firsts.setdefault(sentence.number, (sentence.pair_id(pair), tree))
    return dict(firsts.values())
