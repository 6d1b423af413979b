"""Versus: the pairs on which two models differ, what those have in common, and why."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from cmpwb import workbench
from cmpwb.corpora.browsing import Subject, find_subject
from cmpwb.display import why
from cmpwb.display.differences import STYLES, answer_cells, group_lines, verdict_lines
from cmpwb.display.marking import excerpt, headline
from cmpwb.display.text import inert
from cmpwb.evaluation.differences import (
    Differences,
    Models,
    check_comparable,
    differences_json,
    find_differences,
    judge,
)
from cmpwb.explanations.explanation import Explanation
from cmpwb.models.files import model_tags
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb.tui.correcting import Labelling
from cmpwb.tui.dialogs import Pick
from cmpwb.tui.page import opener
from cmpwb.tui.widgets.chips import Chips, chip
from cmpwb.tui.widgets.lines import Menu, Pane, Prose
from cmpwb_store.browse import has_unpredicted
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json

_COLUMNS = (5, 12, 12)


def _row(cells: Sequence[Text], sentence: Text) -> Text:
    for cell, width in zip(cells, _COLUMNS, strict=True):
        cell.truncate(width, overflow="ellipsis", pad=True)
    return Text(" ").join([*cells, sentence])


class Account(Pane):
    """One model's answer and its reasons."""

    explanation: Explanation | None = None

    def tell(self, explanation: Explanation) -> None:
        self.explanation, width = explanation, self.content_size.width - 1
        self.caption(explanation.model.name, explanation.sure)
        prose = (Text(inert(explanation.answer), "bold"), Text(inert(explanation.summary)))
        lines = [part for line in prose for part in why.hanging(line, width, 0)]
        for line, reason in why.reason_rows(explanation):
            lines += why.hanging(line, width, 9 if reason else 0)
        self.show(lines)

    def say(self, note: str) -> None:
        self.explanation = None
        super().say(note)

    def on_resize(self) -> None:
        if self.explanation:
            self.tell(self.explanation)


class VersusScreen(Labelling):
    HELP = (
        "The pairs on which two models differ, the widest gap first. The first list sorts them by "
        "who says what, and then by what they have in common far more often than other pairs do. "
        "Enter goes to a group's pairs, with both models' reasons, and then to Why. With no "
        "labels, label a few pairs here (y, n) to learn which model is right. p is how often "
        "chance alone would set two models as far apart."
    )
    AUTO_FOCUS = "#groups"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open", tooltip="Open a group's pairs, then a pair's Why"),
        Binding("w", "why(1)", "Other's Why", tooltip="Open the second model's Why"),
        opener("o", "other", "Other model", "Choose the second model", show=True),
        Binding("p", "predict", "Predict", False, tooltip="Predict this corpus with both models"),
        Binding("escape", "shallower", "Back", False, tooltip="Go back a list, or else a page"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.models: Models | None = None
        self.found: Differences | None = None
        self.result: Json = {}
        # The places, among the differences, of the selected group's.
        self.listed: Sequence[int] = ()
        self.verdict = Static(id="verdict")
        self.banner = Chips(id="banner")
        self.groups = Menu("What they disagree about", id="groups")
        self.header = Static(classes="header")
        self.frame = Vertical(id="rows", classes="framed")
        self.pairs = Menu(id="pairs")
        self.sentence = Prose(classes="sentence")
        self.sentence.can_focus = False
        self.reasons = [Account() for _ in range(2)]
        self._loaded: object = None
        self._explained: object = None
        self._revision = -1

    @property
    def names(self) -> list[str]:
        return [model.name for model in self.models or ()]

    def body(self) -> ComposeResult:
        yield from (self.verdict, self.banner)
        yield self.groups
        with self.frame:
            yield from (self.header, self.pairs)
        yield Vertical(self.sentence, Horizontal(*self.reasons), id="both")

    def depends_on(self) -> object:
        return self.bench.revision, self.bench.edits

    def on_screen_resume(self) -> None:
        self.bench.step = self._step
        self._select()

    def _choose_models(self) -> Models | None:
        """The two keep their places while the open model is either, as after the other's Why."""
        own, tags = self.bench.model, {tag.name: tag for tag in model_tags(self.bench.store)}
        kept = [tags[name] for name in self.names if name in tags]
        if len(kept) == 2 and own.name in self.names:
            return kept[0], kept[1]
        for other in (*reversed(kept), *tags.values()):
            with suppress(CmpwbError):
                check_comparable((own, other))
                return own, other
        return None

    def reload(self) -> None:
        corpus, models = self.bench.corpus, self._choose_models()
        self.models, self.banner.display = models, False
        if corpus is None:
            self._clear("There is no corpus yet. Browse (1) offers the samples.")
            return
        if models is None:
            name = self.bench.model.name
            self._clear(f"No other model answers the question that {name} does. m chooses a model.")
            return
        state = corpus.number, models
        if self._loaded != state:
            self._loaded = state
            self._clear("Working…")
        # A label changes who is right, and not where they differ.
        known = self.found if self._revision == self.bench.revision else None
        self._revision = self.bench.revision

        def work(store: Store) -> tuple[Differences, Json, bool]:
            found = known or find_differences(store, corpus, models)
            lacking = any(has_unpredicted(store, corpus, Pipeline(m).keys) for m in models)
            return found, differences_json(found, judge(store, corpus, models)), lacking

        self.found = known
        self.background(work, self._show, lane="search", failed=self._clear)

    def _clear(self, note: str) -> None:
        self.found, self.result, self.listed = None, {}, ()
        self.verdict.update(Text(inert(" against ".join(self.names)), "bold"))
        self.groups.say(note)
        self.groups.styles.height = 4
        self._list()

    def _show(self, loaded: tuple[Differences, Json, bool]) -> None:
        found, result, lacking = loaded
        names, corpus = " and ".join(self.names), self.bench.corpus
        assert corpus
        if not found.scored:
            self._clear(f"Press p to score {corpus.name} with {names}, and see where they differ.")
        self.banner.display = lacking or not found.scored
        words = f"Predict: {names} have not both scored all of these pairs"
        self.banner.show([chip("p", words, "predict"), chip("o", "Other model", "other")])
        if found.scored:
            self.found, self.result = found, result
            self.verdict.update(Text("\n").join(verdict_lines(result, self.names)))
            self.groups.note = "They give the same answer on every pair."
            self.groups.show(list(group_lines(result, self.names)), reveal=[self.groups.cursor])
            self.groups.styles.height = 2 + max(1, len(found.groups))
            self._list()

    @on(Menu.Moved, "#groups")
    def _list(self) -> None:
        groups = self.found.groups[self.groups.cursor :] if self.found else []
        listed = groups[0].members if groups else ()
        cursor, self.listed = self.pairs.cursor * (listed == self.listed), listed
        titles = [Text(inert(name), style) for name, style in zip(self.names, STYLES, strict=False)]
        header = _row([Text("label"), *titles], Text("sentence")) if listed else Text()
        self.header.update(Text(" ") + header)
        self.frame.border_title = Text(inert(groups[0].trait or "Pairs" if groups else "Pairs"))
        self.pairs.offer(len(listed), partial(self._line, self.found, self.result), cursor=cursor)
        self._select()

    def _line(self, found: Differences | None, result: Json, index: int) -> Text:
        assert found
        sentence, pair, *_ = found.pairs[self.listed[index]]
        return _row(answer_cells(result["pairs"][self.listed[index]]), excerpt(sentence, pair))

    def selected(self) -> Subject | None:
        for place in self.listed[self.pairs.cursor :][:1]:
            with suppress(CmpwbError):
                return find_subject(self.bench.store, self.result["pairs"][place]["id"])
        return None

    def _step(self, by: int) -> Subject | None:
        self.pairs.move_to(self.pairs.cursor + by, asked=False)
        return self.selected()

    @on(Menu.Moved, "#pairs")
    def _select(self) -> None:
        subject, place = self.selected(), f"{self.pairs.cursor + 1:,} of {len(self.listed):,}"
        self.frame.border_subtitle = f"y compared, n not   {place}" if subject else ""
        if self.is_current and subject:
            self.bench.subject = subject
        if not self.is_current or self._explained == (subject, self.models):
            return
        self._explained = subject, self.models
        self.sentence.caption(f"Pair {subject.id}" if subject else "")
        self.sentence.tell(headline(*subject[:2], None) if subject else Text())
        for side, pane in enumerate(self.reasons):
            self.workers.cancel_group(self, group := f"reasons {side}")
            pane.caption(self.names[side] if subject else "")
            pane.say("Working…" if subject else "")
            if subject:
                work = partial(_explain, subject, self.names[side])
                self.background(work, pane.tell, lane="model", group=group, failed=pane.say)

    def on_descendant_focus(self) -> None:
        self.set_class(self.focused is not self.groups, "-reading")

    @on(Menu.Chosen)
    def action_open(self) -> None:
        if self.focused is self.groups:
            self.set_focus(self.pairs if self.listed else self.groups)
        else:
            self.action_why(int(self.focused is self.reasons[1]))

    def action_why(self, side: int) -> None:
        if subject := self.selected():
            if self.names[side] != self.bench.model.name:
                self.bench.use(model=self.names[side])
            self.bench.open_pair(subject.id)

    def action_shallower(self) -> None:
        if self.focused is self.groups:
            self.bench.action_return()
        else:
            self.remove_class("-reading").set_focus(self.groups)

    def action_other(self) -> None:
        first = self.models[0] if self.models else self.bench.model
        tags = {tag.name: tag for tag in model_tags(self.bench.store) if tag.name != first.name}

        def picked(name: str) -> None:
            self.models = first, tags[name]
            self.bench.use(model=first.name)

        choices = {name: tag.summary for name, tag in tags.items()}
        self.bench.ask(Pick(f"Set against {first.name}", choices), picked)

    def action_predict(self) -> None:
        if self.bench.corpus and self.models:
            # As in `predict_both`.
            commands = map(self.bench.prediction_command, (*self.names, self.names[0]))
            self.bench.start_job(f"Predicting {self.bench.corpus.name}", *commands)


def _explain(subject: Subject, model: str, store: Store) -> Explanation:
    return workbench.open(store.path).explain(subject, model=model, nearest=False)
