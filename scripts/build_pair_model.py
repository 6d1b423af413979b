"""Rebuild the bundled pair model from the public corpora and the samples.

    python scripts/build_pair_model.py CORPORA_FOLDER WORK_STORE

CORPORA_FOLDER holds compsent/train.jsonl and camera/pairs.jsonl. WORK_STORE keeps the parses, so
a second run takes a minute. Run it after rebuilding the parser or the structure model.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from workbench.pipeline.model_identity import BUNDLED_FILE

from store.corpora import get_corpus
from store.database import open_store
from store.records import Mention, Pair, Parse, Sentence
from workbench.formats.source import ReadOptions
from workbench.pairs.classifier import train_classifier
from workbench.pairs.recipe import best_recipe
from workbench.pipeline.ingest import ingest
from workbench.pipeline.samples import FOLDER
from workbench.pipeline.training import pair_model_bytes, parsed_corpora, sentence_examples
from workbench.pipeline.workers import Workers
from workbench.structures.model import bundled_structure_model
from workbench.syntax.parser_folder import BUNDLED
from workbench.text.sentences import fingerprint
from workbench.text.tokens import is_name


def with_unsaid_subject(sentence: Sentence) -> Iterator[Sentence]:
    """The corpora have no implicit mentions, so some sentences are recast as having one.

    Where every mention is a name and they are compared with each other, or nothing is compared
    at all, a product under review that goes unnamed takes part in no comparison.
    """
    mentions = sentence.mentions or ()
    named = all(m.span and is_name(m.span.of(sentence.text)) for m in mentions)
    compared = any(pair.label for pair in sentence.pairs)
    if (
        named
        and (compared or " than " not in sentence.text)
        and fingerprint(sentence.text) % 6 == 0
    ):
        pairs = tuple(Pair(0, position + 1, 0) for position in range(len(mentions)))
        yield replace(sentence, mentions=(Mention(None, "subject"), *mentions), pairs=pairs)


def main(folder: Path, work: Path) -> None:
    sources = {
        "compsent": [folder / "compsent" / "train.jsonl"],
        "camera": [folder / "camera" / "pairs.jsonl"],
        "samples": [FOLDER / f"{name}.jsonl" for name in ("cameras", "phones", "headphones")],
        "unsaid": [FOLDER / "unsaid.jsonl"],
    }
    recipe, structures = best_recipe(), bundled_structure_model()
    with open_store(work, create=True) as store:
        for name, paths in sources.items():
            ingest(store, name, paths, options=ReadOptions(), on_reject=print)
        corpora = [get_corpus(store, name) for name in sources]
        parsed: list[tuple[Sentence, Parse]] = [
            (variant, parse)
            for sentence, parse in parsed_corpora(store, corpora, "labelled", BUNDLED, Workers())
            # These camera sentences stay unseen, to score aspects and opinions on.
            if not sentence.id.startswith("dev-")
            for variant in (sentence, *with_unsaid_subject(sentence))
        ]
    examples = [e for item in parsed for _, e in sentence_examples(*item, recipe.views, structures)]
    classifier = train_classifier(recipe, examples)
    card = {"parser": BUNDLED, "corpora": ["CompSent-19", "Camera-COQE", "sample_corpora"]}
    BUNDLED_FILE.write_bytes(pair_model_bytes(classifier, recipe, examples, structures, card))
    print(f"{len(examples):,} pairs, {BUNDLED_FILE.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
