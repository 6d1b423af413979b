"""The work behind Compare, which is done off the screen's thread."""

from contextlib import nullcontext
from typing import TYPE_CHECKING

from cmpwb.corpora.browsing import Subject, find_subject, with_parse
from cmpwb.tui.compiling import NotCompiledError, only_compiled
from cmpwb_store.browse import pair_after
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Corpus, Json

if TYPE_CHECKING:
    from cmpwb.explanations.sharing import Likeness


def compare(
    store: Store,
    subjects: tuple[Subject, Subject],
    corpus: Corpus | None,
    name: str,
    choice: Json,
    *,
    patient: bool,
) -> "Likeness | str":
    """Unless `patient`, it gives the name of a kernel that would have to be compiled first."""
    from cmpwb.explanations.sharing import likeness, set_beside
    from cmpwb.models.model import load_model
    from cmpwb.pairs.recipe import KernelChoice

    beside = set_beside(store, subjects, corpus, load_model(store, name), KernelChoice(**choice))
    try:
        with nullcontext() if patient else only_compiled():
            return likeness(beside)
    except NotCompiledError:
        return beside.kernel.name


def partner(
    store: Store, subject: Subject, corpus: Corpus | None, name: str
) -> tuple[Subject, str]:
    """A pair to set beside this one, and why it was chosen."""
    from cmpwb.explanations.examples import sampled_trees
    from cmpwb.explanations.fragments import pair_fragments, tree_of
    from cmpwb.explanations.nearest import most_alike, neighbours
    from cmpwb.explanations.sharing import comparison_kernel
    from cmpwb.models.model import load_model
    from cmpwb.pairs.recipe import KernelChoice

    model, (sentence, pair, *_) = load_model(store, name), subject
    assert pair
    parse = with_parse(store, subject, model.parser)
    if model.pairs and bool(sentence.trees) != bool(model.structures):
        explained = pair_fragments(sentence, parse, pair, model)
        if near := neighbours(store, model, sentence, explained, count=1):
            return Subject(near[0].sentence, near[0].pair), "Nearest labelled pair"
    view, kernel = comparison_kernel(model, KernelChoice())
    tree = tree_of(sentence, parse, pair, view, model).tree
    sample = sampled_trees(store, corpus, model, view) if corpus else {}
    for alike in most_alike(kernel, tree, sentence.number, [sample.items()], 1):
        return find_subject(store, alike), "Nearest in the corpus"
    if following := pair_after(store, sentence.number):
        return find_subject(store, following), "Next row, as no other is parsed"
    raise CmpwbError("There is no second pair. Pin this one with space, and type another in Try.")
