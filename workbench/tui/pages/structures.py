"""Structures: a sentence's predicates and roles, how they were decided, and correcting them."""

from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from store.browse import Query
from store.database import Store
from store.records import Parse, Role, Structure
from store.structure_labels import PLAIN, PREDICATE_TYPES
from workbench.display import marking
from workbench.display.text import inert
from workbench.pipeline.browsing import Subject, correct_role, inspect_structures, with_parse
from workbench.structures.scheme import ALLOWED_ROLES
from workbench.tui.correcting import Correcting
from workbench.tui.dialogs import Pick
from workbench.tui.page import opener, step_keys
from workbench.tui.widgets.lines import Menu, Pane, Prose
from workbench.tui.widgets.listing import Listing

if TYPE_CHECKING:
    from workbench.structures.inspection import Inspection

Inspected = list[tuple[Structure, "Inspection"]]


class StructuresScreen(Correcting):
    HELP = (
        "Each comparison is a predicate with roles. Select a role and press Enter to give it to "
        "another word or take it away. The candidates show the scorers' probabilities, with ! "
        "where a constraint made the decoder choose otherwise."
    )
    TASK = "structures"
    AUTO_FOCUS = "#roles"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "correct", "Correct role", tooltip="Correct the selected role"),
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
        self.parse: Parse = ()
        self.inspected: Inspected = []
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
        return self.bench.revision, self.bench.subject, self.kind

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
        sentence, name = subject.sentence, bench.model.name
        source = "" if sentence.structures is None else ", as labelled"
        self.sentence.border_title = f"Sentence {sentence.number or 'typed'}{source}"
        self.sentence.tell(marking.lit_sentence(sentence, None))
        self._clear("Working…")

        def work(store: Store) -> tuple[Parse, Inspected]:
            from workbench.pipeline.models import load_model

            model = load_model(store, name)
            parse = with_parse(store, subject, model.parser)
            return parse, inspect_structures(sentence, parse, model)

        self.background(work, lambda r: self._show(*r, cursor), lane="model", failed=self._clear)

    def _clear(self, note: str) -> None:
        self.slots = []
        self.roles.say(note)
        self.candidates.say("")
        self.decision.say("")

    def _show(self, parse: Parse, inspected: Inspected, cursor: int | None) -> None:
        assert self.subject
        self.parse, self.inspected, self.slots = parse, inspected, []
        text, starts = self.subject.sentence.text, []
        lines: list[Text] = []
        for position, (structure, _) in enumerate(inspected):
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
        self.roles.note = "This sentence has no predicate of comparison."
        self.roles.show(lines, reveal=[min(starts, default=(0,))[-1] if cursor is None else cursor])

    @on(Menu.Moved, "#roles")
    def _light(self) -> None:
        if not self.slots or self.subject is None:
            return
        position, _, role = self.slots[self.roles.cursor]
        (structure, inspection), text = self.inspected[position], self.subject.sentence.text
        marked = marking.marked_structure(text, structure, role.head if role else None)
        if structure.logical_form:
            marked.append("\n" + inert(structure.logical_form), "bold green")
        self.sentence.tell(marked)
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
        def picked(kind: str | None) -> None:
            if kind is not None and (kind or None) != self.kind:
                self.kind, self._take_first = kind or None, True
                self.catch_up()

        kinds = {"": "(any)"} | {kind: kind for kind in PREDICATE_TYPES}
        self.bench.push_screen(Pick("Filter by predicate type", kinds), picked)

    @on(Menu.Chosen, "#roles")
    def action_correct(self) -> None:
        position, name, _ = self.slots[self.roles.cursor] if self.slots else (0, None, None)
        if name is None or self.subject is None or not self.subject.sentence.number:
            self.bench.tell("Select a role of a stored sentence to correct it.")
            return
        sentence, parse = self.subject.sentence, self.parse
        structures = [structure for structure, _ in self.inspected]

        def correct(node: int, store: Store) -> str:
            head = parse[node].span if node >= 0 else None
            correct_role(
                store, sentence, parse, structures, position=position, role=name, head=head
            )
            return f"Corrected the {name}. Press u to undo."

        def picked(node: int | None) -> None:
            if node is not None:
                self.write(lambda store: correct(node, store), self.bench.tell)

        words = {-1: "(unsaid)" if name == "figure" else "(none)"} | {
            node: f"{word.text}  (word {node + 1}, {word.relation})"
            for node, word in enumerate(parse)
            if word.upos != "PUNCT" and not word.span.overlaps(structures[position].predicate)
        }
        self.bench.push_screen(Pick(f"The head word of the {name}", words), picked)


def _role_line(text: str, name: str, role: Role | None) -> Text:
    if role is None:
        return Text(f"  {name:<7} ·", "dim")
    span = role.phrase or role.head
    return Text.assemble(
        (f"  {name:<7} ", marking.ROLE_STYLES.get(name, marking.OTHER_ROLE)),
        inert(span.of(text)) if span else "(unsaid)",
        (f"  {role.argument or ''}", "dim"),
    )
