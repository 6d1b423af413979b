"""The pipeline as Python programs use it."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from cmpwb.explanations.explanation import Explanation
from cmpwb.formats.checks import check_record
from cmpwb.formats.exports.entity_file import ProductList, product_list
from cmpwb.formats.output.model_file import read_model_file
from cmpwb.formats.research.toolkits import parsed_records
from cmpwb.formats.source import RowError
from cmpwb.language.doc import Doc, ScoredPair
from cmpwb.models.files import bundled_file, find_model, model_file
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb_store.claims import Claim
from cmpwb_store.database import default_path, open_store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Record

_BATCH = 128


class Analyser:
    """Call it on a text to get a `Doc`. Make one with `load`."""

    def __init__(self, pipeline: Pipeline, store: Path | None = None) -> None:
        self._pipeline, self._store = pipeline, store

    def __call__(self, text: str, subject: str | None = None) -> Doc:
        """`subject` is the product under review, which "it" and "this one" mean."""
        return next(self.pipe([(text, subject)]))

    def pipe(self, texts: Iterable[str | tuple[str, str | None]]) -> Iterator[Doc]:
        """A `Doc` for each text or (text, subject), in order. An empty text claims nothing."""
        if isinstance(texts, str):
            raise CmpwbError("`pipe` takes several texts. For one, call the analyser itself.")
        records = (_record(number, item) for number, item in enumerate(texts, 1))
        while batch := list(islice(records, _BATCH)):
            yield from self._pipeline.docs(batch)

    def from_parse(self, parsed: Any, subject: str | None = None) -> list[Doc]:
        """A `Doc` for each sentence of CoNLL-U text, a Stanza `Document` or a spaCy `Doc`.

        Pairs and structures use that parse as it is, and the bundled parser is not loaded.
        """
        return self._pipeline.docs(replace(r, subject=subject) for r in parsed_records(parsed))

    def explain(self, doc: Doc | str, which: Claim | ScoredPair | None = None) -> Explanation:
        """Why one of the document's claims or pairs scored as it did.

        With no `which` it takes the best-scoring pair, or with no pair the likeliest claim. The
        nearest labelled pairs come from the `store` that `load` was given.
        """
        from cmpwb.explanations.nearest import neighbours
        from cmpwb.explanations.why import explain_doc
        from cmpwb.models.model import read_model

        model = read_model(self._pipeline.model)
        doc = self(doc) if isinstance(doc, str) else doc
        explanation = explain_doc(doc, which, self._pipeline.entities, model)
        if self._store:
            with open_store(self._store) as store:
                near = neighbours(store, model, explanation.sentence, explanation.fragments)
            return replace(explanation, nearest=near)
        return explanation


def load(
    *,
    entities: ProductList | None = None,
    model: str | os.PathLike[str] | None = None,
    store: str | os.PathLike[str] | None = None,
) -> Analyser:
    """`entities` is a product list: a file, some names, or a mapping from names to aliases.

    `model` is `bundled`, `skip-node`, a file from `cmpwb models export`, or a name in the `store`,
    which is found as the command finds it. Models are loaded when they are first needed.
    """
    if model is None:
        file = bundled_file()
    elif not isinstance(model, str) or model.endswith(".cmpwb"):
        file = model_file(Path(model).name, read_model_file(Path(model)))
    else:
        with open_store(Path(store or default_path())) as opened:
            file = find_model(opened, model)
    return Analyser(Pipeline(file, product_list(entities)), Path(store) if store else None)


def _record(number: int, item: object) -> Record:
    text, subject = item if isinstance(item, tuple | list) and len(item) == 2 else (item, None)
    if not isinstance(text, str):
        raise CmpwbError(
            f"Text {number} is {type(text).__name__}, not a string. In pandas, drop empty cells "
            "with dropna()."
        )
    # An empty cell of a subject column is NaN in pandas.
    subject = subject.strip() if isinstance(subject, str) else None
    record = Record(id=str(number), text=text, subject=subject or None)
    try:
        if any(map(str.isalnum, text)):
            check_record(record)
    except RowError as error:
        raise CmpwbError(f"Text {number}: {error}.") from error
    return record
