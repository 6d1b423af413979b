"""The Report page's keys for changing a claim, adding one, and auditing."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from cmpwb.corrections.auditing import corpus_audit, draw_claims, judge
from cmpwb.corrections.claim_edits import THIS, add_claim, change_claim, find_review
from cmpwb.display.claims import AUDIT_HELP, AUDIT_KEYS, audit_lines, audit_text
from cmpwb.tui.correcting import Labelling
from cmpwb.tui.dialogs import Ask, Dialog, Pick
from cmpwb.tui.page import opener
from cmpwb_store.claims import Claim, Relation
from cmpwb_store.corrections import undo_correction
from cmpwb_store.database import Store
from cmpwb_store.reviews import load_documents

_SAMPLE = 50
_RELATIONS: dict[Relation, str] = {
    "beats": "beats: the first is favoured",
    "ties": "ties: they are level",
    "replaces": "replaces: the writer moved from the second to the first",
}


class AuditDialog(Dialog[None]):
    """`answered` gets each claim with its key, and `undone` takes back the latest."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, f"answer('{key}')", show=False) for key in AUDIT_KEYS),
        Binding("u", "undo", show=False),
        Binding("q", "close", show=False),
    ]

    def __init__(
        self,
        sample: Sequence[Claim],
        answered: Callable[[Claim, str], object],
        undone: Callable[[], object],
    ) -> None:
        super().__init__("Audit: is this claim right?")
        self.sample, self.answered, self.undone = sample, answered, undone
        self.place, self.card = 0, Static()

    def compose(self) -> ComposeResult:
        with self.box, VerticalScroll():
            yield self.card

    def on_mount(self) -> None:
        self._step(0)

    def _step(self, by: int) -> None:
        self.place += by
        if self.place == len(self.sample):
            self.action_close()
            return
        keys = Text(f"{self.place + 1} of {len(self.sample)}. {AUDIT_HELP}", "dim")
        self.card.update(Text("\n\n").join([*audit_lines(self.sample[self.place]), keys]))

    def action_answer(self, key: str) -> None:
        if self.place < len(self.sample):
            self.answered(self.sample[self.place], key)
            self._step(1)

    def action_undo(self) -> None:
        if self.place:
            self.undone()
            self._step(-1)


class Checking(Labelling):
    TASK = "claims"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "reverse", "Swap", False, tooltip="Reverse the claim: swap its two sides"),
        opener("f", "fix", "Fix", "Change a product or the aspect of the claim", show=True),
        opener("i", "insert", "Add", "Add a claim that was missed"),
        opener("A", "audit", "Audit", "Check random claims, one key each", show=True),
    ]

    def _claim(self) -> tuple[str, Claim] | None:
        subject = self.selected()
        if subject and subject.claim:
            return subject.id, subject.claim
        self.bench.tell("Select a quote of the reader's first. A pair takes y, n, a, b and =.")
        return None

    def _change(self, name: str, **changes: Any) -> None:
        model = self.bench.model
        self.write(
            lambda store: str(change_claim(store, name, model, **changes)),
            lambda claim: self.bench.tell(f"Labelled: {claim}. Press u to undo."),
        )

    def action_reverse(self) -> None:
        if found := self._claim():
            self._change(found[0], reverse=True)

    def action_fix(self) -> None:
        if not (found := self._claim()):
            return
        name, claim = found
        parts = {"first": claim.first.name, "second": claim.second.name, "aspect": claim.aspect}

        def picked(part: str) -> None:
            dialog = Ask(f"Change the {part}", claim.quote[:600], parts[part])
            self.bench.ask(dialog, lambda words: self._change(name, **{part: words}))

        choices = {part: f"{part}: {words}" for part, words in parts.items()}
        self.bench.ask(Pick(f"{claim}. Change", choices), picked)

    def action_insert(self) -> None:
        bench, subject = self.bench, self.selected()
        if (corpus := bench.corpus) is None:
            return
        chosen = subject.claim.review if subject and subject.claim else None
        given: dict[str, Any] = {}

        def review(source: str) -> None:
            def read(store: Store) -> tuple[int, str]:
                same = chosen and chosen.source == source
                number = chosen.number if chosen and same else find_review(store, corpus, source)
                return number, load_documents(store, [number])[number].text

            self.background(read, lambda found: ask(*found), group="insert")

        def ask(number: int, text: str) -> None:
            questions = {
                "first": (f"The favoured product ({THIS}: the one under review)", THIS),
                "second": ("The other product", ""),
                "aspect": ("What they are compared on", "overall"),
            }

            def answered(part: str, value: str) -> None:
                given[part] = value
                ask(number, text)

            if part := next((part for part in questions if part not in given), None):
                title, value = questions[part]
                bench.ask(Ask(title, text[:1000], value), partial(answered, part))
            elif "relation" not in given:
                bench.ask(Pick("What the first does", _RELATIONS), partial(answered, "relation"))
            else:
                model = bench.model
                self.write(
                    lambda store: str(add_claim(store, corpus, number, model, **given)),
                    lambda claim: bench.tell(f"Added: {claim}. Press u to undo."),
                )

        source = chosen.source if chosen else ""
        bench.ask(Ask("Add a claim", "The review's own id.", source), review)

    def action_audit(self) -> None:
        bench, model = self.bench, self.bench.model
        if (corpus := bench.corpus) is None:
            return

        def queue(work: Callable[[Store], object]) -> None:
            self.background(work, lambda _: None, lane="write", group="write")

        def answered(drawn: Claim, key: str) -> None:
            queue(lambda store: judge(store, model, drawn, AUDIT_KEYS[key]))

        def closed(_: None) -> None:
            # The report is counted again once, and not after every key.
            self.write(lambda store: audit_text(corpus_audit(store, corpus, model)), bench.tell)

        def drawn(sample: list[Claim]) -> None:
            if sample:
                dialog = AuditDialog(sample, answered, lambda: queue(undo_correction))
                bench.push_screen(dialog, closed)
            else:
                bench.tell("There is no unchecked claim between two named products.")

        self.background(
            lambda store: draw_claims(store, corpus, model, _SAMPLE),
            drawn,
            lane="model",
            group="audit",
        )
