"""Try: a typed sentence, analysed as it is written."""

from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.timer import Timer
from textual.widgets import Input

from cmpwb.corpora.browsing import Subject
from cmpwb.display.findings import structure_text, verdict
from cmpwb.display.text import inert
from cmpwb.tui.page import Page, opener
from cmpwb.tui.widgets.lines import Menu
from cmpwb.tui.widgets.reasons import Reasons
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Corpus
from cmpwb_store.structure_labels import PLAIN

_PAUSE_SECONDS = 0.4
_EXAMPLE = "The Nikon D90 focuses much faster than the Canon 40D."

Found = list[tuple[Subject, Text]]


def analyse(store: Store, typed: str, name: str, corpus: Corpus | None) -> Found:
    """A line for each pair, the highest score first, and then one for each structure."""
    from cmpwb.catalogue.mentions import MentionFinder
    from cmpwb.language.doc import by_sentence
    from cmpwb.models.files import find_model
    from cmpwb.pipeline.ingest import typed_records
    from cmpwb.pipeline.pipeline import Pipeline

    entities = corpus.entities if corpus else None
    pipeline = Pipeline(
        find_model(store, name), entities if len(MentionFinder(entities).find(typed)) > 1 else None
    )
    (doc,) = pipeline.docs(typed_records([typed]), "pairs")
    found: Found = []
    for sentence, parse, analysis in by_sentence(doc, "parses", "pairs"):
        scored = zip(sentence.all_pairs(), analysis.predictions, strict=False)
        best = None
        for pair, prediction in sorted(scored, key=lambda each: -each[1].score):
            best = best or pair
            words = Text(verdict(sentence, pair, prediction), "green" * prediction.label)
            found.append(
                (Subject(sentence, pair, parse), Text(f"{prediction.score:+.2f} ") + words)
            )
        subject = Subject(sentence, best, parse)
        lines = [
            Text.assemble(
                structure_text(sentence.text, each),
                (inert(f"  {each.logical_form or ''}"), "yellow"),
            )
            for each in analysis.structures
            if each.type not in PLAIN
        ]
        if not lines and best is None:
            lines = [Text("No comparison found.", "dim")]
        found += [(subject, line) for line in lines]
    return _with_answer([sentence.text for sentence, _ in by_sentence(doc, "parses")], found)


def _with_answer(sentences: list[str], found: Found) -> Found:
    """Statements and then a question are a problem for `entails`, whose answer comes first."""
    if len(sentences) < 2 or not sentences[-1].endswith("?") or not found:
        return found
    from cmpwb.display.entailment import entailment_lines
    from cmpwb.inference import entails

    asked = found[-1][0]
    try:
        lines = list(entailment_lines(entails(sentences[:-1], sentences[-1])))
    except CmpwbError as error:
        lines = [Text(inert(str(error)), "red")]
    return [*((asked, line) for line in lines), *found]


class TryScreen(Page):
    HELP = (
        "Type a sentence, and it is analysed when you pause. Nothing is stored. Products come from "
        "the corpus's list, or are guessed if that finds fewer than two. After Enter, 3 compares "
        "the selected pair with another and 6 shows its structures. End with a yes/no question to "
        "ask whether it follows: Ann is taller than Bo. Is Bo shorter than Ann?"
    )
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        opener("e", "edit", "Edit", "Edit the sentence", show=True),
        Binding("escape", "leave", "Leave the box", tooltip="Leave the box, or else go back"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.box = Input(placeholder=_EXAMPLE, classes="framed")
        self.box.border_title = "Type a sentence"
        self.findings = Menu("Found", id="findings")
        self.reasons = Reasons()
        self.found: Found = []
        self._pause: Timer | None = None
        self._analysed: object = None

    def body(self) -> ComposeResult:
        yield from (self.box, self.findings, self.reasons)

    def on_screen_resume(self) -> None:
        """Start from the selected sentence, which is the likeliest one to be edited."""
        subject = self.bench.subject
        if not self.box.value:
            stored = subject and subject.sentence.number and not subject.sentence.trees
            self.box.value = inert(subject.sentence.text) if subject and stored else _EXAMPLE
            self.box.select_all()
        elif self.found:
            self.bench.subject = self.found[self.findings.cursor][0]
        self.bench.step = lambda _: None

    def reload(self) -> None:
        typed, name, corpus = self.box.value, self.bench.model.name, self.bench.corpus
        if self._analysed == (state := (typed, self.bench.revision)):
            return
        self._analysed = state
        if not typed.strip():
            self.workers.cancel_group(self, "load")
            self._refuse("")
            return
        self.findings.caption("Found", "working…")
        self.background(
            lambda store: analyse(store, typed, name, corpus),
            self._show,
            lane="model",
            failed=self._refuse,
        )

    def _refuse(self, message: str) -> None:
        self.findings.note = message
        self._show([])
        self.reasons.explain(None)
        if self.is_current:
            self.bench.subject = None

    def _show(self, found: Found) -> None:
        self.found = found
        self.findings.caption("Found")
        self.findings.show([line for _, line in found])

    def on_input_changed(self) -> None:
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(_PAUSE_SECONDS, self.reload)

    def on_input_submitted(self) -> None:
        self.reload()
        self.reasons.menu.focus()

    @on(Menu.Moved, "#findings")
    def _explain(self) -> None:
        subject = self.found[self.findings.cursor][0] if self.found else None
        if self.is_current:
            self.bench.subject = subject
        self.reasons.explain(subject)

    def action_edit(self) -> None:
        self.set_focus(self.box)

    def action_leave(self) -> None:
        if self.box.has_focus:
            self.findings.focus()
        else:
            self.bench.action_return()
