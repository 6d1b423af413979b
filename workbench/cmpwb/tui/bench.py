"""The workbench: which corpus, model and pair are open, and the work that pages ask for."""

import asyncio
import gc
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

from textual.app import App

from cmpwb.corpora.browsing import Subject, find_subject
from cmpwb.display.text import inert
from cmpwb.explanations.patterns import literal
from cmpwb.models.files import find_model, model_tags
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb.tui.dialogs import Confirm, Dialog, Pick
from cmpwb.tui.jobs import Job
from cmpwb.tui.theme import TERMINAL, THEME
from cmpwb_kernels.errors import KernelError
from cmpwb_store.browse import Query
from cmpwb_store.corpora import get_corpus, list_corpora
from cmpwb_store.database import Store, open_store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.predictions import Keys
from cmpwb_store.records import Corpus
from cmpwb_store.sentences import get_pair, get_sentence

Result = TypeVar("Result")
# `quick` is for queries. `model` is for whatever loads a model or parser, one call at a time.
# `search` is for passes over a whole corpus, and what should not wait behind a report.
# `write` keeps changes in order, and may wait for another process without holding up the rest.
# `compile` waits for a process that compiles a kernel.
Lane = Literal["quick", "model", "search", "write", "compile"]


class Bench(App[None]):
    """Pages reach this as `self.bench`.

    `store` is for quick reads on the screen's thread; anything else goes through
    `Page.background` or `start_job`. `subject` is the selected pair or sentence, and `pinned` is
    the pair that Compare sets beside it.
    """

    def __init__(
        self,
        path: Path,
        *,
        corpus: str | None = None,
        model: str | None = None,
        blind: bool = False,
    ) -> None:
        super().__init__()
        # Whether Browse, Label and Structures hide all but the user's own labels.
        self.blind = blind
        self.path = path
        self._connection = ExitStack()
        self.store = self._connection.enter_context(open_store(path))
        corpora = list_corpora(self.store)
        self.corpus: Corpus | None = corpora[0] if corpora else None
        if corpus:
            self.corpus = get_corpus(self.store, corpus)
        self._unsure = corpus is None and len(corpora) > 1
        self.model = find_model(self.store, model, content=False)
        self.listing = Query()
        # What Browse's pairs must hold, and in which view.
        self.pattern: tuple[str, str | None] = "", None
        self.subject: Subject | None = None
        self.pinned: Subject | None = None
        # A pair, and the neighbour that was chosen for it. It holds for no other pair.
        self.beside: tuple[Subject, Subject] | None = None
        self.job: Job | None = None
        # Moves the cursor of the list that `subject` came from, and gives what it lands on.
        self.step: Callable[[int], Subject | None] = lambda _: None
        # `revision` counts changes of corpus, model or store, and `edits` the user's corrections.
        self.revision = self.edits = 0
        self._trail: list[str] = []
        self._lanes = {n: ThreadPoolExecutor(3 if n == "quick" else 1) for n in get_args(Lane)}
        # SQLite gives up the interpreter at every row, and by default would wait 5 ms to get it
        # back from a busy thread.
        sys.setswitchinterval(0.0005)
        # A full collection stalls the screen for a tenth of a second, so they are made rare.
        gc.set_threshold(10_000, 10, 1000)
        self.register_theme(THEME)
        self.theme, self.ansi_theme_dark = THEME.name, TERMINAL

    @property
    def keys(self) -> Keys:
        """The fingerprints that the open model's predictions are stored under."""
        return Pipeline(self.model).keys

    def on_mount(self) -> None:
        self.call_after_refresh(self.action_pick_corpus if self._unsure else self.arrive)

    def arrive(self) -> None:
        """Go to the page that suits the corpus, which has just been opened."""

    def on_unmount(self) -> None:
        for name, lane in self._lanes.items():
            lane.shutdown(wait=False, cancel_futures=name != "write")
        self._connection.close()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Keys with priority would otherwise reach through a dialog."""
        return action not in ("go", "pick_corpus", "pick_model") or not self.screen.is_modal

    def finish_writing(self) -> None:
        self._lanes["write"].shutdown()

    def tell(self, message: str, *, error: bool = False) -> None:
        """Show a notice. The message is taken as plain text."""
        severity: Any = "error" if error else "information"
        self.clear_notifications()
        self.notify(inert(message), severity=severity, timeout=12 if error else 3, markup=False)

    def ask(self, dialog: Dialog[Result], then: Callable[[Result], object]) -> None:
        """Open a dialog. `then` gets its answer, and is not called if there is none."""

        def closed(answer: Result | None) -> None:
            if answer is not None:
                then(answer)

        self.push_screen(dialog, closed)

    def changed(self) -> None:
        """Let the page in sight catch up. The others do so when they are next shown."""

    async def perform(
        self,
        work: Callable[[Store], Result],
        then: Callable[[Result], object],
        *,
        lane: Lane,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """The inside of `Page.background`."""

        def with_store() -> Result:
            with open_store(self.path) as store:
                return work(store)

        future = asyncio.wrap_future(self._lanes[lane].submit(with_store))
        try:
            result = await (asyncio.shield(future) if lane == "write" else future)
        except Exception as error:
            known = isinstance(error, CmpwbError | KernelError)
            message = str(error) if known else f"Unexpected {type(error).__name__}: {error}"
            (failed or partial(self.tell, error=True))(message)
        else:
            if self.is_running:
                then(result)

    def start_job(
        self,
        title: str,
        *commands: Sequence[str],
        then: Callable[[str], object] | None = None,
    ) -> None:
        """Run `cmpwb` commands in turn, such as ["predict", "--corpus=x"], one job at a time.

        Every page shows the progress, and `x` cancels. On success `then` gets the last command's
        standard output; a failure is a notice. However it ends, the pages reload.
        """
        if self.job:
            self.tell(f"{self.job.title} is still running. Wait for it, or press x to cancel it.")
            return
        job = self.job = Job(title, commands)

        async def run() -> None:
            output = None
            try:
                output = await job.run(self.path, self.changed)
                self.tell(f"{title}: done.")
            except (CmpwbError, OSError) as error:
                self.tell(f"{title} failed. {error}", error=True)
            finally:
                self.job = None
                if self.is_running:
                    self.action_refresh()
            if then and output is not None:
                then(output)

        self.run_worker(run(), group="job")
        self.changed()

    def action_cancel_job(self) -> None:
        if self.job:
            self.tell(f"{self.job.title}: cancelled. What was finished is kept.")
            self.workers.cancel_group(self, "job")

    async def action_quit(self) -> None:
        if self.job is None:
            self.exit()
        elif not isinstance(self.screen, Confirm):
            question = (
                f"{self.job.title} is still running. Stop it and quit? What it finished is kept."
            )
            self.ask(Confirm("Quit", question), lambda _: self.exit())

    def _as_stored(self, subject: Subject | None) -> Subject | None:
        """The pair as the store has it now, or None if it has gone. A typed one stays."""
        if subject is None or not subject.sentence.number:
            return subject
        try:
            now = get_pair(self.store, subject.id) if subject.pair and not subject.claim else None
            sentence = now[0] if now else get_sentence(self.store, subject.sentence.number)
        except CmpwbError:
            return None
        if sentence.text != subject.sentence.text:
            return None
        return Subject(*now) if now else subject

    def action_refresh(self) -> None:
        # A store that did not exist was read as an empty one, so it is opened anew.
        self._connection.close()
        self.store = self._connection.enter_context(open_store(self.path))
        self.subject, self.pinned = map(self._as_stored, (self.subject, self.pinned))
        corpora = {corpus.name: corpus for corpus in list_corpora(self.store)}
        corpus = corpora.get(self.corpus.name if self.corpus else "")
        models = [tag.name for tag in model_tags(self.store)]
        self.use(
            corpus=corpus or next(iter(corpora.values()), None),
            model=self.model.name if self.model.name in models else models[0],
        )

    def use(self, *, corpus: Corpus | None = None, model: str | None = None) -> None:
        """Change the corpus, the model or both."""
        if corpus and (self.corpus is None or corpus.number != self.corpus.number):
            self.listing, self.subject, self.pattern = Query(), None, ("", None)
        self.corpus = corpus or self.corpus
        self.model = find_model(self.store, model, content=False) if model else self.model
        self.beside = None
        self.revision += 1
        self.changed()

    def browse_pairs(self, ids: Sequence[str], title: str) -> None:
        """Open Browse on just these pairs, of any corpora, in this order. Escape drops the list."""
        self.listing = Query(among=tuple(ids), title=title)
        self.pattern = "", None
        self.action_go("browse")

    def find_fragment(self, fragment: str, view: str | None) -> None:
        """Open Browse on the pairs that hold a fragment, written as `explain` does, in a view."""
        if self.corpus is None:
            self.tell("There is no corpus to search. Press 1 to load the samples.")
            return
        self.listing = Query(title=f"Pairs containing {fragment}")
        self.pattern = literal(fragment), view
        self.action_go("browse")

    def open_pair(self, pair_id: str, page: str = "why") -> None:
        """Select a stored pair and show it on a page."""
        try:
            self.subject = find_subject(self.store, pair_id, self.model)
        except CmpwbError as error:
            self.tell(str(error), error=True)
        else:
            self.action_go(page)

    def action_go(self, page: str) -> None:
        if page == self.current_mode:
            self.changed()
        else:
            self._trail.append(self.current_mode)
            self.switch_mode(page)

    def action_return(self) -> None:
        if self._trail:
            self.switch_mode(self._trail.pop())

    def action_pick_corpus(self) -> None:
        corpora = {corpus.name: corpus for corpus in list_corpora(self.store)}

        def picked(name: str) -> None:
            self.use(corpus=corpora[name])
            self.call_after_refresh(self.arrive)

        self.ask(Pick("Open a corpus", {name: name for name in corpora}), picked)

    def action_pick_model(self) -> None:
        models = {tag.name: tag.summary for tag in model_tags(self.store)}
        self.ask(Pick("Use a model", models), lambda name: self.use(model=name))

    def prediction_command(self, model: str) -> list[str]:
        assert self.corpus
        return ["predict", f"--corpus={self.corpus.name}", f"--model={model}", "--quiet"]

    def action_predict(self) -> None:
        if self.corpus:
            title = f"Predicting {self.corpus.name}"
            self.start_job(title, self.prediction_command(self.model.name))
