"""Training a model on stored corpora."""

from collections.abc import Iterator, Sequence
from functools import partial

from cmpwb.formats.output.model_file import FORMAT
from cmpwb.formats.research.tree_lines import as_labels
from cmpwb.language.sentences import fingerprint
from cmpwb.models.census import take_census
from cmpwb.models.files import ModelFile
from cmpwb.models.model import model_bytes, structures_digest
from cmpwb.pairs.classifier import PairClassifier, train_classifier
from cmpwb.pairs.instances import (
    Example,
    columns,
    given_trees,
    needs_structures,
    view_trees,
    viewers,
)
from cmpwb.pairs.recipe import KernelChoice, Recipe
from cmpwb.pairs.views import viewer_for
from cmpwb.pipeline.parsing import parsed_batches
from cmpwb.pipeline.workers import Workers
from cmpwb.structures import scheme
from cmpwb.structures.model import StructureModel
from cmpwb.training.kernel_cache import cached_gram
from cmpwb.training.teaching import prepare_teacher, with_answers
from cmpwb_store.corpora import has_classes, holds_trees
from cmpwb_store.database import Store
from cmpwb_store.encoding import present
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Corpus, Json, Pair, Parse, Sentence
from cmpwb_store.sentences import Which, get_sentence, sentence_numbers


def common_parser(corpora: Sequence[Corpus]) -> str:
    parsers = {corpus.parser for corpus in corpora}
    if len(parsers) > 1:
        raise CmpwbError(
            f"The corpora have different parsers: {', '.join(parsers)}. Pass --parser."
        )
    return parsers.pop()


def given_count(store: Store, corpora: Sequence[Corpus]) -> int:
    """How many trees each line has, or 0 for text."""
    kinds = {bool(holds_trees(store, corpus)) for corpus in corpora}
    if len(kinds) > 1:
        raise CmpwbError("Corpora of text and corpora of trees cannot be used together.")
    return (
        len(get_sentence(store, sentence_numbers(store, corpora[0])[0]).trees) if any(kinds) else 0
    )


def parsed_corpora(
    store: Store, corpora: Sequence[Corpus], which: Which, parser: str, workers: Workers
) -> Iterator[tuple[Sentence, Parse]]:
    numbers = sorted({n for corpus in corpora for n in sentence_numbers(store, corpus, which)})
    done = 0
    for batch in parsed_batches(store, numbers, parser, workers):
        yield from batch
        done += len(batch)
        workers.progress("Building trees", done, len(numbers))


def gold_class(pair: Pair, relations: bool) -> str:
    """What a model of `relations`, or else of comparison, should say. Empty if it is not known."""
    if relations:
        return pair.category or ""
    return "" if pair.label is None else str(pair.label)


def sentence_examples(
    sentence: Sentence, parse: Parse, recipe: Recipe, structures: StructureModel
) -> list[tuple[Pair, Example]]:
    """One example for each labelled pair of the sentence."""
    group, views = fingerprint(sentence.text), recipe.views
    if sentence.trees:
        trees, category = given_trees(sentence, views), sentence.category
        return [(sentence.pairs[0], Example(trees, category, group))] if category else []
    pairs = [pair for pair in sentence.all_pairs() if gold_class(pair, recipe.relations)]
    found = structures.analyse(sentence.text, parse) if needs_structures(sentence, views) else ()
    seen = viewers(sentence, parse, found, pairs, viewer_for(recipe.relations))
    return [
        (pair, Example(view_trees(viewer, views), gold_class(pair, recipe.relations), group))
        for pair, viewer in zip(pairs, seen, strict=True)
    ]


def train_pairs(
    store: Store,
    corpora: Sequence[Corpus],
    choice: KernelChoice,
    *,
    structures: StructureModel,
    parser: str,
    workers: Workers,
    teacher: ModelFile | None = None,
) -> bytes:
    """The model's file. It carries `structures`, which some views are read from."""
    given = given_count(store, corpora)
    relations = any(has_classes(store, each) for each in corpora)
    if teacher and given:
        raise CmpwbError("Every line of trees has its class already. Leave out --teacher.")
    if teacher:
        relations = prepare_teacher(store, corpora, teacher, workers, relations=relations)
    recipe = choice.recipe(given, relations=relations)
    examples: list[Example] = []
    unclassed = taught = 0
    which: Which = "all" if given else "paired" if teacher else "labelled"
    for sentence, parse in parsed_corpora(store, corpora, which, parser, workers):
        unclassed += sum(pair.label is not None and not pair.category for pair in sentence.pairs)
        if teacher:
            sentence, count = with_answers(store, sentence, teacher)
            taught += count
        examples += [e for _, e in sentence_examples(sentence, parse, recipe, structures)]
    if not examples:
        raise _unlabelled(corpora, "labelled pairs")
    if given:
        labels = as_labels([example.category for example in examples])
        examples = [e._replace(category=label) for e, label in zip(examples, labels, strict=True)]
    workers.progress("Training", 0, None)
    gram = partial(cached_gram, store, jobs=workers.cores)
    classifier = train_classifier(recipe, examples, gram=gram)
    card = _card(corpora, parser) | ({"unclassed": unclassed} if recipe.relations else {})
    card |= {"teacher": teacher.name, "taught": taught} if teacher else {}
    return pair_model_bytes(classifier, recipe, examples, None if given else structures, card)


def pair_model_bytes(
    classifier: PairClassifier,
    recipe: Recipe,
    examples: Sequence[Example],
    structures: StructureModel | None,
    card: Json,
) -> bytes:
    kernels = [
        {"view": view, "weight": part.weight, **part.kernel.settings()}
        | present(vectors=part.kernel.vectors and part.kernel.vectors.name)
        for view, part in zip(recipe.views, recipe.parts, strict=True)
    ]
    card = card | {
        "task": "pairs",
        "examples": len(examples),
        "classes": classifier.detector.classes,
        "kernels": kernels,
        "C": recipe.C,
        **present(relations=recipe.relations),
        "views_format": FORMAT,
        "structures_digest": structures and structures_digest(structures),
    }
    rows, categories = [e.trees for e in examples], [e.category for e in examples]
    census = take_census(classifier.detector, columns(rows), categories)
    carried = None if card.get("bundled") else structures
    return model_bytes(card, classifier, carried, (e.group for e in examples), census)


def structure_examples(
    store: Store, corpora: Sequence[Corpus], parser: str, workers: Workers
) -> list[scheme.Example]:
    examples = [
        scheme.Example(s.text, parse, s.structures or (), s.partial, s.not_predicates)
        for s, parse in parsed_corpora(store, corpora, "structured", parser, workers)
    ]
    if not examples:
        raise _unlabelled(corpora, "labelled structures")
    return examples


def train_structure_model(
    store: Store, corpora: Sequence[Corpus], *, learner: str | None, parser: str, workers: Workers
) -> bytes:
    from cmpwb.structures.training import train_structures

    examples = structure_examples(store, corpora, parser, workers)
    workers.progress("Training", 0, None)
    chosen: Json = {"learner": learner} if learner else {}
    model = train_structures(examples, **chosen)
    card = _card(corpora, parser) | {"task": "structures", "examples": len(examples)}
    return model_bytes(card | {"learner": model.card["learner"]}, None, model, ())


def _card(corpora: Sequence[Corpus], parser: str) -> Json:
    return {"parser": parser, "corpora": [corpus.name for corpus in corpora]}


def _unlabelled(corpora: Sequence[Corpus], what: str) -> CmpwbError:
    names = ", ".join(corpus.name for corpus in corpora)
    return CmpwbError(
        f"There are no {what} in {names}. Ingest records that have them, or add some with "
        "`cmpwb label` or in `cmpwb tui`. With --teacher, a model labels the pairs."
    )
