"""Writing a corpus's gold labels out, and its pairs as trees."""

import re
from collections.abc import Iterator
from pathlib import Path

from cmpwb.corrections.labelled_reviews import labelled_reviews
from cmpwb.formats.exports.pair_table import EXPORTED
from cmpwb.formats.output.files import replacing, write_csv, write_text
from cmpwb.formats.output.workbook import write_workbook
from cmpwb.formats.research.conllu import conllu_blocks
from cmpwb.formats.research.record_json import gold_json
from cmpwb.formats.research.review_labels import labels_json
from cmpwb.formats.research.tree_lines import (
    NEGATIVE,
    POSITIVE,
    UNLABELLED,
    as_labels,
    is_zero,
    kelp_line,
    svmlight_line,
    tree_svm_line,
)
from cmpwb.pairs.instances import needs_structures, view_trees, viewers
from cmpwb.pairs.views import viewer_for
from cmpwb.pipeline.parsing import parsed_batches
from cmpwb.pipeline.workers import Workers
from cmpwb.structures.model import bundled_structure_model
from cmpwb_store.corpora import has_classes, holds_trees, meta_columns
from cmpwb_store.database import Store
from cmpwb_store.encoding import dumps
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Corpus, Json, Mention, Sentence
from cmpwb_store.sentences import batches, sentence_numbers

FORMATS = ("jsonl", "conllu", "csv", "xlsx", "trees", "svmlight-tk", "kelp", "reviews")


def export(
    store: Store, corpus: Corpus, form: str, path: Path, *, view: str, force: bool, workers: Workers
) -> None:
    form = "kelp" if form == "klp" else form
    if form not in FORMATS:
        raise CmpwbError(
            f"There is no format {form!r} to export. Choose from: {', '.join(FORMATS)}."
        )
    if form == "conllu" and holds_trees(store, corpus):
        raise CmpwbError(
            f"The corpus {corpus.name!r} holds trees, not parsed text. Try --format trees."
        )
    numbers = sentence_numbers(store, corpus)
    sentences = (sentence for batch in batches(store, numbers) for sentence in batch)
    with replacing(path, force=force) as draft:
        if form == "jsonl":
            write_text(draft, (dumps(gold_json(sentence)) + "\n" for sentence in sentences))
        elif form == "reviews":
            write_text(
                draft, (dumps(labels_json(r)) + "\n" for r in labelled_reviews(store, corpus))
            )
        elif form == "conllu":
            parsed = parsed_batches(store, numbers, corpus.parser, workers)
            write_text(draft, conllu_blocks(item for batch in parsed for item in batch))
        elif form == "csv":
            write_csv(draft, _table(store, corpus, sentences))
        elif form == "xlsx":
            write_workbook(draft, {"Pairs": _table(store, corpus, sentences)})
        elif form == "kelp":
            write_text(
                draft, (kelp_line(*item) for item in _instances(store, corpus, view, workers))
            )
        else:
            line = tree_svm_line if form == "trees" else svmlight_line
            renamed = _svmlight_classes(sentences) if form == "svmlight-tk" else {}
            instances = corpus_trees(store, corpus, view, workers)
            write_text(draft, (line(renamed.get(name, name), trees) for name, trees in instances))


def _svmlight_classes(sentences: Iterator[Sentence]) -> dict[str, str]:
    """SVM-light reads a class 0 as no class, so the 0 of two classes is written -1."""
    classes = [*{name for s in sentences for p in s.pairs if (name := p.category or s.category)}]
    zeros = dict.fromkeys(filter(is_zero, classes), NEGATIVE)
    if zeros and not set(as_labels(classes)) <= {"0", "1"}:
        raise CmpwbError(
            "SVM-light would read the class 0 as unlabelled. Try --format kelp or --format trees."
        )
    return zeros


def corpus_trees(
    store: Store, corpus: Corpus, view: str, workers: Workers
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each pair's class and trees."""
    return (instance[:2] for instance in _instances(store, corpus, view, workers))


def _instances(
    store: Store, corpus: Corpus, view: str, workers: Workers
) -> Iterator[tuple[str, tuple[str, ...], Json]]:
    numbers = sentence_numbers(store, corpus, "paired")
    classes = has_classes(store, corpus)
    for batch in parsed_batches(store, numbers, corpus.parser, workers):
        for sentence, parse in batch:
            if sentence.trees:
                yield sentence.category or UNLABELLED, sentence.trees, sentence.layout
                continue
            pairs = sentence.all_pairs()
            needed = needs_structures(sentence, [view])
            structures = bundled_structure_model().analyse(sentence.text, parse) if needed else ()
            seen = viewers(sentence, parse, structures, pairs, viewer_for(classes))
            for pair, viewer in zip(pairs, seen, strict=True):
                category = {None: UNLABELLED, 0: NEGATIVE, 1: POSITIVE}[pair.label]
                if classes:
                    # In these files a class is one word.
                    category = re.sub(r"[\s|]", "_", pair.category or UNLABELLED)
                yield category, tuple(map(str, view_trees(viewer, [view]))), {}


def _table(store: Store, corpus: Corpus, sentences: Iterator[Sentence]) -> Iterator[list[object]]:
    """A row for each pair, and for each sentence that has none."""
    columns, classes = meta_columns(store, corpus), has_classes(store, corpus)
    own = ["id", "text", "a", "b", "label", "winner", *["class"] * classes, *EXPORTED]
    yield [*own, *(f"meta {column}" if column in own else column for column in columns)]
    for sentence in sentences:
        values = [sentence.meta.get(column) for column in columns]
        meta = [dumps(value) if isinstance(value, dict | list) else value for value in values]
        text = sentence.text.strip()
        sides = [_side(sentence.text, mention) for mention in sentence.mentions or ()]
        for pair in sentence.all_pairs() if sides else ():
            names, starts, entities = zip(sides[pair.a], sides[pair.b], strict=True)
            said = pair.label, pair.winner, *[pair.category] * classes, pair.aspect, pair.opinion
            yield [sentence.id, text, *names, *said, *starts, *entities, *meta]
        if len(sides) < 2:
            yield [sentence.id, text, None, None, sentence.category, *[None] * len(own[5:]), *meta]


def _side(text: str, mention: Mention) -> tuple[str, int | None, str | None]:
    """A mention's words, their start in the stripped text, and its entity."""
    if mention.span is None:
        return mention.name(text), None, mention.entity
    start = mention.span.start - (len(text) - len(text.lstrip()))
    return mention.span.of(text), max(start, 0), mention.entity
