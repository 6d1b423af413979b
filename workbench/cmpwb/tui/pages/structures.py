"""Structures: a sentence's predicates and roles, how they were decided, and correcting them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from cmpwb.corpora.browsing import Subject
from cmpwb.corrections.structure_edits import Sheet, open_sheet
from cmpwb.display import marking
from cmpwb.display.text import inert
from cmpwb.structures.scheme import ALLOWED_ROLES
from cmpwb.tui.correcting import Correcting
from cmpwb.tui.dialogs import Pick
from cmpwb.tui.page import opener, step_keys
from cmpwb.tui.widgets.lines import Menu, Pane, Prose
from cmpwb.tui.widgets.listing import Listing
from cmpwb_store.browse import Query
from cmpwb_store.database import Store
from cmpwb_store.records import Role, Structure
from cmpwb_store.structure_labels import PLAIN, PREDICATE_TYPES

if TYPE_CHECKING:
    from cmpwb.structures.inspection import Inspection

_TYPES = {kind: kind for kind in PREDICATE_TYPES}


class StructuresScreen(Correcting):
    HELP = (
        "Each comparison is a predicate with roles. Select a role and press Enter to give it to "
        "another word or take it away; Enter on a predicate changes its type. Press y when the "
        "sentence is right. The candidates show the scorers' probabilities, with ! "
        "where a constraint made the decoder choose otherwise."
    )
    TASK = "structures"
    AUTO_FOCUS = "#roles"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "correct", "Correct", tooltip="Correct the selected role or type"),
        opener("i", "insert", "Add", "Add a predicate", show=True),
        Binding("d", "delete", "Delete", tooltip="Delete the selected predicate"),
        Binding("n", "negate", "Negate", False, tooltip="Mark the predicate negated, or not"),
        Binding("y", "complete", "Done", tooltip="These structures are right, and all there are"),
        opener("g", "predicate", "Type", "Filter the sentences by predicate type", show=True),
        *step_keys("sentence"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.rows = Listing(self._placed, draw=lambda row: marking.excerpt(row.sentence, None))
        self.sentence = Prose("Sentence", classes="sentence")
        self.roles = Menu("Predicates and roles", id="roles")
        self.candidates = Pane("Candidates", id="candidates")
        self.decision = Prose("Decoder", id="decision")
        self.kind: str | None = None
        self.subject: Subject | None = None
        self.sheet: Sheet | None = None
        self.inspections: list[Inspection] = []
        # For each line of `roles`: the structure's position, the role's name, and who fills it.
        self.slots: list[tuple[int, str | None, Role | None]] = []
        self._listed: object = None
        self._take_first = False

    def body(self) -> ComposeResult:
        with Horizontal():
            yield self.rows
            with Vertical(id="reading"):
                yield self.sentence
                yield Horizontal(self.roles, self.candidates)
                yield self.decision

    def depends_on(self) -> object:
        return self.bench.revision, self.bench.edits, self.bench.subject, self.kind

    def _placed(self, place: str) -> None:
        title = f"Sentences with {self.kind}" if self.kind else "Sentences"
        self.rows.caption(title, place)
        self.sentence.border_subtitle = f"{self.kind}: {place}" if self.kind else ""

    def reload(self) -> None:
        bench, subject = self.bench, self.bench.subject
        place = -subject.sentence.number if subject else None
        if self._listed != (state := (bench.revision, self.kind)):
            self._listed = state
            self.rows.note = "None. Only predicted sentences (p) have a type."
            self.rows.load(Query(sentences=True, predicate=self.kind), keep=place)
        elif place and place in self.rows.places:
            self.rows.move_to(self.rows.places.index(place), asked=False)
        same = self.subject and subject and self.subject.sentence.text == subject.sentence.text
        cursor, self.subject = self.roles.cursor if same else None, subject
        if subject is None:
            self._clear("No sentence is selected.")
            return
        name, blind = bench.model.name, bench.blind
        self.sentence.border_title = f"Sentence {subject.sentence.number or 'typed'}"
        self.sentence.tell(marking.lit_sentence(subject.sentence, None))
        self._clear("Working…")

        def work(store: Store) -> tuple[Sheet, list["Inspection"]]:
            from cmpwb.models.model import load_model

            model = load_model(store, name)
            sheet = open_sheet(store, subject.sentence, model, blind=blind, parse=subject.parse)
            return sheet, sheet.inspections()

        self.background(work, lambda r: self._show(*r, cursor), lane="model", failed=self._clear)

    def _clear(self, note: str) -> None:
        self.slots, self.sheet = [], None
        self.roles.say(note)
        self.candidates.say("Hidden. Press h to show the model." if self.bench.blind else "")
        self.decision.say("")

    def _show(self, sheet: Sheet, inspections: list["Inspection"], cursor: int | None) -> None:
        self.sheet, self.inspections, self.slots = sheet, inspections, []
        self.sentence.border_title = f"Sentence {sheet.sentence.number or 'typed'}, {sheet.state}"
        text, starts = sheet.sentence.text, []
        lines: list[Text] = []
        for position, structure in enumerate(sheet.structures):
            starts.append((structure.type != self.kind, structure.type in PLAIN, len(lines)))
            kind = f"negated {structure.type}" if structure.negated else structure.type
            words = inert(f' "{structure.predicate.of(text)}"')
            lines.append(Text.assemble((kind, "bold magenta"), (words, "bold")))
            self.slots.append((position, None, None))
            for name in ALLOWED_ROLES[structure.type]:
                filled: list[Role | None] = [r for r in structure.roles if r.role == name]
                for role in filled or [None]:
                    lines.append(_role_line(text, name, role))
                    self.slots.append((position, name, role))
        self.roles.note = "This sentence has no predicate. Press i to add one."
        self.roles.show(lines, reveal=[min(starts, default=(0,))[-1] if cursor is None else cursor])

    @on(Menu.Moved, "#roles")
    def _light(self) -> None:
        if not self.slots or self.sheet is None:
            return
        position, _, role = self.slots[self.roles.cursor]
        structure, text = self.sheet.structures[position], self.sheet.sentence.text
        marked = marking.marked_structure(text, structure, role.head if role else None)
        if structure.logical_form:
            marked.append("\n" + inert(structure.logical_form), "bold green")
        self.sentence.tell(marked)
        for inspection in self.inspections[position : position + 1]:
            self.candidates.show(list(marking.candidate_lines(inspection)))
            self.decision.tell(Text("\n").join(marking.decision_lines(text, inspection)))

    @on(Menu.Moved, "Listing")
    def _select(self, event: Menu.Moved) -> None:
        row = self.rows.row
        if self.is_current and row and (event.asked or self._take_first or not self.bench.subject):
            self.bench.subject = Subject(row.sentence, next(iter(row.sentence.pairs), None))
            self.catch_up()
        self._take_first = False

    def action_step(self, by: int) -> None:
        self.rows.action_move(by)

    def action_predicate(self) -> None:
        def picked(kind: str) -> None:
            if (kind or None) != self.kind:
                self.kind, self._take_first = kind or None, True
                self.catch_up()

        self.bench.ask(Pick("Filter by predicate type", {"": "(any)"} | _TYPES), picked)

    def _editable(self) -> Sheet | None:
        if self.sheet and self.sheet.sentence.number:
            return self.sheet
        self.bench.tell("Select a stored sentence, and wait for its structures.")
        return None

    def _edit(self, edit: Callable[[Store], object], done: str) -> None:
        def work(store: Store) -> str:
            edit(store)
            return f"{done} Press u to undo."

        # Until the page shows the result, another edit would start from what this one replaces.
        sheet, self.sheet = self.sheet, None
        self.write(work, self.bench.tell, failed=lambda: setattr(self, "sheet", sheet))

    def _current(self) -> tuple[Sheet, Structure] | None:
        if (sheet := self._editable()) and not self.slots:
            self.bench.tell("This sentence has no predicate. Press i to add one.")
        elif sheet:
            return sheet, sheet.structures[self.slots[self.roles.cursor][0]]
        return None

    @on(Menu.Chosen, "#roles")
    def action_correct(self) -> None:
        if not (current := self._current()):
            return
        (sheet, structure), name = current, self.slots[self.roles.cursor][1]

        def retype(kind: str) -> None:
            edited = partial(sheet.retyped, structure, kind)
            self._edit(lambda store: sheet.save(store, edited()), f"The type is now {kind}.")

        def give(role: str, node: int) -> None:
            head = sheet.parse[node].span if node >= 0 else None
            edited = partial(sheet.with_role, structure, role, head)
            self._edit(lambda store: sheet.save(store, edited()), f"Corrected the {role}.")

        if name is None:
            self.bench.ask(Pick("The predicate's type", _TYPES), retype)
        else:
            words = {-1: "(unsaid)" if name == "figure" else "(none)"} | _words(sheet, [structure])
            self.bench.ask(Pick(f"The head word of the {name}", words), partial(give, name))

    def action_insert(self) -> None:
        if not (sheet := self._editable()):
            return

        def add(node: int, kind: str) -> None:
            added = partial(sheet.added, sheet.parse[node].span, kind)
            self._edit(lambda store: sheet.save(store, added()), "Added the predicate.")

        self.bench.ask(
            Pick("The new predicate", _words(sheet, sheet.structures)),
            lambda node: self.bench.ask(Pick("Its type", _TYPES), partial(add, node)),
        )

    def action_delete(self) -> None:
        if current := self._current():
            sheet, structure = current
            self._edit(lambda store: sheet.delete(store, structure), "Deleted the predicate.")

    def action_negate(self) -> None:
        if current := self._current():
            sheet, structure = current
            edited = partial(sheet.retyped, structure, negated=not structure.negated)
            done = "It is not negated." if structure.negated else "It is negated."
            self._edit(lambda store: sheet.save(store, edited()), done)

    def action_complete(self) -> None:
        if sheet := self._editable():
            self._edit(sheet.complete, "These are all the sentence's structures.")


def _words(sheet: Sheet, besides: Sequence[Structure]) -> dict[int, str]:
    return {
        node: f"{word.text}  (word {node + 1}, {word.relation})"
        for node, word in enumerate(sheet.parse)
        if word.upos != "PUNCT" and not any(word.span.overlaps(s.predicate) for s in besides)
    }


def _role_line(text: str, name: str, role: Role | None) -> Text:
    if role is None:
        return Text(f"  {name:<7} ·", "dim")
    span = role.phrase or role.head
    return Text.assemble(
        (f"  {name:<7} ", marking.ROLE_STYLES.get(name, marking.OTHER_ROLE)),
        inert(span.of(text)) if span else "(unsaid)",
        (f"  {role.argument or ''}", "dim"),
    )
