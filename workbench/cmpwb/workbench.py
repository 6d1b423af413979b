"""The front door: what the command line, the TUI and Python programs ask of a store.

Each method imports what it needs when it is called, so that no command pays for another's models.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from cmpwb.pipeline.progress import Progress, silent
from cmpwb.pipeline.workers import Workers
from cmpwb.reader.threshold import MIN_PROBABILITY
from cmpwb_kernels.errors import KernelError
from cmpwb_store.database import Store, default_path, open_store
from cmpwb_store.errors import CmpwbError, SettingsError

if TYPE_CHECKING:
    from collections.abc import Callable

    from cmpwb.catalogue.linking import Level
    from cmpwb.corpora.browsing import Subject
    from cmpwb.corpora.predictions import Predictions
    from cmpwb.explanations.explanation import Explanation
    from cmpwb.formats.exports.entity_file import ProductList
    from cmpwb.formats.source import Input, Rejected
    from cmpwb.pipeline.ingest import Ingested, OnReject
    from cmpwb.reports.output import ReportOutput
    from cmpwb.reports.periods import Period
    from cmpwb_store.claims import Claim
    from cmpwb_store.records import Corpus, Json

_WARNED_REJECTS = 10


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)


@dataclass(frozen=True)
class Workbench:
    """A store. Each call opens it anew, so there is nothing to close. Make one with `open`.

    `warn` is told what the user should know and is no result.
    """

    path: Path
    workers: Workers
    warn: Callable[[str], None] = _warn

    def ingest(
        self,
        source: Any,
        *,
        corpus: str,
        entities: ProductList | None = None,
        parser: str | None = None,
        parse: bool = True,
        on_reject: OnReject | None = None,
        **options: Any,
    ) -> Ingested:
        """Add a file, a folder, a pandas frame or a list of them to a corpus, made if need be.

        `options` are those of `cmpwb ingest`, such as `subject_column`.
        """
        from cmpwb.formats.exports.entity_file import product_list
        from cmpwb.formats.inputs import as_inputs, input_files
        from cmpwb.formats.source import ReadOptions, display
        from cmpwb.language.parser_folder import OFFICIAL, checked_parser
        from cmpwb.pipeline.ingest import ingest
        from cmpwb_store.corpora import get_corpus
        from cmpwb_store.sentences import sentence_numbers

        sources = as_inputs(source)
        reading = {f.name: options.pop(f.name) for f in fields(ReadOptions) if f.name in options}
        input_files(sources)
        listed, parser = product_list(entities), parser and checked_parser(parser)
        if parser == OFFICIAL and not self.workers.scheduler:
            from cmpwb.language.stanza_models import official_folder

            official_folder()
        reasons: list[str] = []

        def note(path: Input, rejected: Rejected) -> None:
            if len(reasons) < _WARNED_REJECTS:
                reasons.append(f"{display(path)}, line {rejected.line}: {rejected.reason}.")

        with self._opened(create=True) as store:
            result = ingest(
                store,
                corpus,
                sources,
                options=ReadOptions(warn=self.warn, **reading),
                on_reject=on_reject or note,
                entities=listed,
                parser=parser,
                progress=self.workers.progress,
                **options,
            )
            if reasons:
                self.warn("\n".join([f"Rows rejected: {result.rejected:,}.", *reasons]))
            target = get_corpus(store, corpus)
            if parse and (numbers := sentence_numbers(store, target, "instances")):
                from cmpwb.pipeline.parsing import fill_parses

                fill_parses(store, numbers, target.parser, self.workers)
        return result

    def train(
        self,
        corpora: str | Sequence[str],
        *,
        name: str,
        task: Literal["pairs", "structures", "claims"] = "pairs",
        encoder: str | None = None,
        epochs: int = 6,
        teacher: str | None = None,
        structures: str | None = None,
        learner: str | None = None,
        parser: str | None = None,
        force: bool = False,
        views: Sequence[str] = (),
        **kernel: Any,
    ) -> Json:
        """Train a model on the corpora's labels, store it as `name`, and give its card.

        Pairs with no label take the `teacher` model's.
        `kernel` holds the kernel options of `cmpwb train`, such as `kernel`, `decay` and `C`.
        """
        from cmpwb.language.parser_folder import checked_parser
        from cmpwb.models.model import check_name, load_model, save_model
        from cmpwb.pairs.recipe import KernelChoice
        from cmpwb.structures.model import bundled_structure_model
        from cmpwb.training import sentence_models as training
        from cmpwb_store.models import model_digest

        choice, workers = KernelChoice(views=_several(views), **kernel), self.workers
        if not corpora:
            raise SettingsError("Name a corpus to train on.")
        if task not in ("pairs", "structures", "claims"):
            raise SettingsError(f"There is no task {task!r}. Choose pairs, structures or claims.")
        if choice.view and choice.views:
            raise SettingsError("Give --view or --views, not both.")
        if task != "pairs" and (choice != KernelChoice() or structures or teacher):
            raise SettingsError(
                "The kernel options, -C, --teacher and --structures are for --task pairs."
            )
        if task != "claims" and encoder:
            raise SettingsError("--encoder is for --task claims.")
        if task != "structures" and learner:
            raise SettingsError("--learner is for --task structures.")
        with self._opened() as store:
            chosen = [self._corpus(store, corpus) for corpus in _several(corpora)]
            # Training is deterministic, so a name in use is an error only if the result differs.
            check_name(store, name, force=True)
            if not force and model_digest(store, name):
                self.warn(
                    f"The model {name!r} exists. Without --force it is kept, even if this one "
                    "differs."
                )
            parser = checked_parser(parser) if parser else training.common_parser(chosen)
            if task == "claims":
                from cmpwb.training.reader_model import train_claims

                content = train_claims(
                    store, chosen, encoder=encoder, epochs=epochs, progress=workers.progress
                )
            elif task == "structures":
                content = training.train_structure_model(
                    store, chosen, learner=learner, parser=parser, workers=workers
                )
            else:
                finder = (
                    load_model(store, structures).structures
                    if structures
                    else bundled_structure_model()
                )
                if finder is None:
                    raise CmpwbError(f"The model {structures!r} finds no structures. Name another.")
                content = training.train_pairs(
                    store,
                    chosen,
                    choice,
                    structures=finder,
                    parser=parser,
                    workers=workers,
                    teacher=load_model(store, teacher).file if teacher else None,
                )
            return {"name": name, **save_model(store, name, content, force=force).card}

    def evaluate(
        self, corpus: str, *, model: str | None = None, against: str | None = None
    ) -> Json:
        """Score a model against the corpus's labels, or `against` another, as `--json` does."""
        from cmpwb.evaluation.scoring import evaluate

        with self._opened() as store:
            target = self._corpus(store, corpus)
            return evaluate(store, target, model, against, self.workers, self.warn)

    def predict(
        self,
        corpus: str,
        *,
        model: str | None = None,
        entities: ProductList | None = None,
        everything: bool = False,
    ) -> Predictions:
        """Find and store pairs and structures. Gives a `Doc` for each sentence that may compare.

        `entities` becomes the corpus's product list. `everything` analyses every sentence.
        """
        from cmpwb.corpora.predictions import Predictions
        from cmpwb.models.files import find_model
        from cmpwb.pipeline.prediction import predict_corpus

        with self._opened() as store:
            target, chosen = self._corpus(store, corpus), find_model(store, model)
            target = self._relisted(store, target, entities)
            numbers = predict_corpus(store, target, chosen, self.workers, everything=everything)
        return Predictions(self.path, target, chosen, numbers)

    def read(
        self, corpus: str, *, model: str | None = None, entities: ProductList | None = None
    ) -> None:
        """Find and store the corpus's claims. `claims` and `report` do so if they have to."""
        from cmpwb.models.files import find_model
        from cmpwb.pipeline.claims import read_claims

        with self._opened() as store:
            target, chosen = self._corpus(store, corpus), find_model(store, model)
            read_claims(store, self._relisted(store, target, entities), chosen, self.workers)

    def claims(
        self,
        corpus: str,
        *,
        model: str | None = None,
        entities: ProductList | None = None,
        min_probability: float | None = None,
        where: str | Sequence[str] = (),
    ) -> list[Claim]:
        """The corpus's claims, with the catalogue's names and the user's corrections."""
        from cmpwb.corrections.claims import linked_claims
        from cmpwb.models.files import find_model
        from cmpwb.pipeline.claims import read_claims
        from cmpwb.reports.filters import kept_where

        with self._opened() as store:
            target, chosen = self._corpus(store, corpus), find_model(store, model)
            kept, least = kept_where(store, target, _several(where)), _least(min_probability)
            target = self._relisted(store, target, entities)
            read_claims(store, target, chosen, self.workers)
            found = linked_claims(store, target, chosen, min_probability=least)
        return [claim for claim in found if kept(claim.review)]

    def explain(
        self,
        wanted: str | Subject,
        *,
        model: str | None = None,
        subject: str | None = None,
        claim: int | None = None,
        entities: ProductList | None = None,
        nearest: bool | None = None,
    ) -> Explanation:
        """Why a pair or a claim scored as it did. `wanted` is its id, or a text.

        Of a text it takes the `claim` with that number, or else the best pair. `nearest` parses the
        labelled pairs and lists those most like it. By default only a claim lists any, from those
        that are parsed already.
        """
        from cmpwb.explanations import why
        from cmpwb.explanations.nearest import neighbours, parse_labelled
        from cmpwb.formats.exports.entity_file import product_list
        from cmpwb.models.model import load_model

        listed = product_list(entities)
        with self._opened() as store:
            chosen = load_model(store, model)
            if not isinstance(wanted, str):
                found = why.explain_subject(store, wanted, chosen)
            elif not why.is_id(wanted):
                doc = why.typed_doc(wanted, subject, listed, chosen)
                which = None if claim is None else why.numbered_claim(doc, claim)
                found = why.explain_doc(doc, which, listed, chosen)
            elif subject or claim is not None:
                raise SettingsError(why.NOT_FOR_IDS)
            else:
                stored = why.stored_subject(store, wanted.strip(), chosen)
                found = why.explain_subject(store, stored, chosen)
            if nearest:
                parse_labelled(store, chosen, self.workers)
            if nearest or (nearest is None and found.claim):
                near = neighbours(store, chosen, found.sentence, found.fragments)
                return replace(found, nearest=near)
        return found

    def report(
        self,
        corpus: str,
        *products: str,
        model: str | None = None,
        where: str | Sequence[str] = (),
        min_probability: float | None = None,
        by: str | None = None,
        level: Level = "product",
        topic: str | None = None,
        period: Period | None = None,
        keep_columns: str | Sequence[str] = (),
        only_listed: bool = False,
    ) -> ReportOutput:
        """Rank the corpus's products. Name one for its profile, or two for their quotes."""
        from cmpwb.models.files import find_model
        from cmpwb.pipeline.claims import read_claims
        from cmpwb.reports.evidence import corpus_evidence
        from cmpwb.reports.output import ReportOutput
        from cmpwb.reports.request import build_report, check_request
        from cmpwb.reports.summary import counted

        if len(products) > 2:
            raise SettingsError(
                "Name one product or two, with quotes around a name that has spaces."
            )
        if level not in ("product", "brand") or period not in (None, "month", "quarter", "year"):
            raise SettingsError(
                "The level is product or brand, and the period month, quarter or year."
            )
        where, keep, least = _several(where), _several(keep_columns), _least(min_probability)
        with self._opened() as store:
            target, chosen = self._corpus(store, corpus), find_model(store, model)
            # A mistyped column is refused before the long read.
            check_request(store, target, where, by, period, keep, only_listed=only_listed)
            read_claims(store, target, chosen, self.workers)
            evidence = corpus_evidence(store, target, chosen, min_probability=least, level=level)
            report = build_report(
                store, target, evidence, where=where, by=by, topic=topic, period=period, keep=keep
            )
        if report.unread:
            late = counted(report.unread, "review")
            self.warn(f"{late} came too late to be counted. Run this again.")
        report = report.about(products)
        return ReportOutput(report.keeping_to_list() if only_listed else report)

    @contextmanager
    def _opened(self, *, create: bool = False) -> Iterator[Store]:
        try:
            with open_store(self.path, create=create) as store:
                yield store
        except KernelError as error:
            raise CmpwbError(str(error)) from error

    def _corpus(self, store: Store, name: str) -> Corpus:
        from cmpwb.pipeline.mentions import ready_corpus

        return ready_corpus(store, name, self.workers.progress)

    def _relisted(self, store: Store, corpus: Corpus, entities: ProductList | None) -> Corpus:
        from cmpwb.formats.exports.entity_file import product_list
        from cmpwb.pipeline.mentions import set_entities

        if listed := product_list(entities):
            corpus = set_entities(store, corpus, listed, self.workers.progress)
            if isinstance(entities, str | os.PathLike):
                self.warn(f"{entities} is now the product list of {corpus.name}.")
        return corpus


def open(
    path: str | os.PathLike[str] | None = None,
    *,
    jobs: int | None = 1,
    scheduler: str | None = None,
    gpu: bool = False,
    progress: Progress = silent,
) -> Workbench:
    """A store, by default the one that the command would use. The first `ingest` makes its file.

    `jobs=None` uses every core. A script that asks for more than one must keep its work under
    `if __name__ == "__main__":`, since each worker imports it.
    """
    workers = Workers(jobs=jobs, scheduler=scheduler, gpu=gpu, progress=progress)
    return Workbench(Path(path or default_path()).expanduser().absolute(), workers)


def _several(given: str | Sequence[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _least(probability: float | None) -> float:
    if probability is not None and not 0 <= probability <= 1:
        raise SettingsError(f"A probability is from 0 to 1, not {probability}.")
    return MIN_PROBABILITY if probability is None else probability
