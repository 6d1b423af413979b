"""Running an experiment on a corpus, as a stored run."""

import platform
from dataclasses import asdict
from importlib.metadata import version

from cmpwb.evaluation.experiments import answers
from cmpwb.evaluation.experiments.journal import Journal
from cmpwb.evaluation.experiments.pair_experiment import PairExperiment
from cmpwb.evaluation.experiments.settings import Experiment
from cmpwb.evaluation.experiments.structure_experiment import StructureExperiment
from cmpwb.evaluation.experiments.timing import TimingExperiment
from cmpwb.pipeline.mentions import ready_corpus
from cmpwb.pipeline.workers import Workers
from cmpwb_store import runs
from cmpwb_store.database import Store
from cmpwb_store.encoding import digest
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json

_TASKS: dict[str, type[PairExperiment | StructureExperiment | TimingExperiment]] = {
    "pairs": PairExperiment,
    "structures": StructureExperiment,
    "timing": TimingExperiment,
}
_PACKAGES = ("cmpwb", "numba", "numpy", "ortools", "scikit-learn", "scipy", "stanza")


def run_experiment(
    store: Store, experiment: Experiment, *, name: str, corpus: str, fresh: bool, workers: Workers
) -> runs.Run:
    """The same settings, data and versions make the same run, of which only the rest is done.

    With `fresh`, no stored step is used.
    """
    names = list(dict.fromkeys([corpus, *experiment.also_train]))
    corpora = [ready_corpus(store, own, workers.progress) for own in names]
    if len({own.parser for own in corpora}) > 1:
        raise CmpwbError(f"{', '.join(names)} have different parsers. Ingest them with one.")
    task = _TASKS[experiment.task](store, experiment, corpora, workers)
    versions = {"python": platform.python_version()} | {p: version(p) for p in _PACKAGES}
    settings: Json = {
        "corpus": corpus,
        "parser": corpora[0].parser,
        "seeds": experiment.seeds,
        **asdict(experiment),
        "also_train": names[1:],
        **task.details,
    }
    key = digest(settings | {"file": None}, corpora[0].number, task.data_hash, versions).hex()
    run = runs.ensure_run(
        store, key, name=name, settings=settings, data_hash=task.data_hash, versions=versions
    )
    if fresh:
        runs.restart_run(store, run.id)
    if fresh or run.result is None:
        context = digest(experiment.task, task.data_hash, task.context, versions).hex()
        result, answered = task.run(
            Journal(store, run.id, context, workers.progress, borrow=not fresh)
        )
        with store.writing():
            runs.put_step(store, run.id, answers.STEP, answered)
            runs.finish_run(store, run.id, result)
    return runs.get_run(store, run.id)
