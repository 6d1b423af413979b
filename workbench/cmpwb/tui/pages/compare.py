"""Compare: two pair trees, and the fragments that they share under a kernel."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.widgets import Static

from cmpwb.corpora.browsing import Subject
from cmpwb.display.marking import lit_sentence
from cmpwb.display.sharing import HEADER, fragment_cells, standing
from cmpwb.display.trees import draw_shared
from cmpwb.tui.compiling import compile_apart
from cmpwb.tui.dialogs import Pick
from cmpwb.tui.page import FIND_KEY, Page, opener, step_keys
from cmpwb.tui.pages.compared import compare, partner
from cmpwb.tui.widgets.bars import clickable
from cmpwb.tui.widgets.chips import Chips, chip
from cmpwb.tui.widgets.lines import Menu, Pane, Prose
from cmpwb_kernels.limits import MAX_DISTANCE, MAX_SIZE
from cmpwb_store.records import Json

if TYPE_CHECKING:
    from cmpwb.explanations.sharing import Lead, Likeness
    from cmpwb_kernels.shared import SharedFragment

# Partial Tree comes straight after Skip-node, so that one key goes between the two.
_KERNELS = {
    "snk": "Skip-node",
    "pt": "Partial Tree",
    "sst": "Subset Tree",
    "st": "Subtree",
    "bow": "Bag of words",
    "snk-linear": "Skip-node, linear",
    "snk-lookahead": "Skip-node, lookahead",
    "snk-lookahead-rtl": "Skip-node, right to left",
    "snk-graph": "Skip-node, by graph",
    "snk-smoothed": "Skip-node, smoothed",
    "spt": "Partial Tree, smoothed",
}
# Each setting's key, name, step and greatest value. The least value is one step.
_SETTINGS = {
    "size": ("s", "S", 1, MAX_SIZE),
    "distance": ("l", "L", 1, MAX_DISTANCE),
    "decay": ("d", "λ", 0.1, 1),
    "mu": ("u", "μ", 0.1, 1),
}


def _adjusting_keys(name: str) -> Iterator[Binding]:
    key, sign, *_ = _SETTINGS[name]
    what = f"{sign}, the {name}"
    yield Binding(key, f"adjust('{name}', 1)", name.title(), False, tooltip=f"Raise {what}")
    yield Binding(key.upper(), f"adjust('{name}', -1)", f"Lower {what}", False)


def _row(cells: Sequence[Text]) -> Text:
    for cell in cells[:-1]:
        cell.align("right", 6)
    return Text.assemble(*cells[:-1], "  ", cells[-1])


def _covered(fragments: Sequence["SharedFragment"], side: int) -> tuple[set[int], set[int]]:
    """In one of the two trees, the nodes that the fragments match, and those that they skip."""
    return (
        {node for each in fragments for node in (each.nodes_a, each.nodes_b)[side]},
        {node for each in fragments for node in (each.skipped_a, each.skipped_b)[side]},
    )


def _same(one: Subject, other: Subject) -> bool:
    """Typed pairs may have one id, and a pair stays itself when it is labelled."""
    return (one.id, one.sentence.text) == (other.id, other.sentence.text)


class CompareScreen(Page):
    HELP = (
        "The selected pair is on the left. On the right is the pair that you pinned with space, or "
        "else the nearest labelled pair. The largest and rarest shared fragments come first, and "
        "those that the model weighs. kernel is a fragment's term in the kernel, model is what the "
        "model gives its words in both pairs, and pairs is the share of this corpus that has it. "
        "+3 counts the fragments inside it. The selected one is lit (◀) in both trees, and * is a "
        "node that it skips, which Partial Tree cannot do. S is the most nodes in a fragment, L "
        "the longest skip, and λ the decay."
    )
    AUTO_FOCUS = "#shared"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "unfold", "Unfold", tooltip="List or fold the fragments inside this one"),
        FIND_KEY,
        Binding("h", "hide", "Hide", tooltip="Hide or show the subtrees that share nothing"),
        Binding("k", "kernel(1)", "Kernel", tooltip="Next kernel"),
        Binding("K", "kernel(-1)", "Previous kernel", False),
        *chain.from_iterable(map(_adjusting_keys, _SETTINGS)),
        opener("v", "view", "View", "Choose the view that the kernel sees"),
        Binding("space", "pin", "Pin", False, tooltip="Pin the left pair, or drop the pin"),
        *(replace(binding, show=False) for binding in step_keys("pair of the list")),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.choice: Json = {}
        self.shown: Likeness | None = None
        # Why the pair on the right is there.
        self.chosen = ""
        self.hiding = False
        self.unfolded: set[str] = set()
        # Each row's fragment, and the lead that it is or lies inside.
        self.rows: list[tuple[SharedFragment, Lead]] = []
        self.chips = Chips()
        self.sentences = [Prose(classes="sentence") for _ in range(2)]
        self.trees = [Pane("Tree") for _ in range(2)]
        self.frame = Vertical(id="rows", classes="framed")
        self.shared = Menu(id="shared")

    def body(self) -> ComposeResult:
        yield self.chips
        with Container(id="split"):
            with Vertical(id="sides"):
                yield Horizontal(*self.sentences, id="sentences")
                yield Horizontal(*self.trees)
            with self.frame:
                yield Static(Text(" ") + _row(list(map(Text, HEADER))), classes="header")
                yield self.shared

    def depends_on(self) -> object:
        return self.bench.revision, self.bench.subject, self.bench.pinned, self.bench.beside

    def reload(self) -> None:
        subject, pinned, name = self.bench.subject, self.bench.pinned, self.bench.model.name
        if subject is None or subject.pair is None:
            self.workers.cancel_group(self, "load")
            self._clear("Select a pair in Browse (1), or type one in Try (4).")
            return
        self._clear("Working…")
        beside, corpus = self.bench.beside, self.bench.corpus
        if beside and _same(beside[0], subject):
            self._beside(subject, (beside[1], "Chosen in Nearest"))
        elif pinned and not _same(pinned, subject):
            self._beside(subject, (pinned, "Pinned"))
        else:
            self.background(
                lambda store: partner(store, subject, corpus, name),
                partial(self._beside, subject),
                lane="search",
                failed=self._clear,
            )

    def _beside(self, subject: Subject, other: tuple[Subject, str]) -> None:
        self.chosen = other[1]
        self._compare((subject, other[0]))

    def _clear(self, note: str) -> None:
        self.shown = None
        for pane in (*self.sentences, *self.trees):
            pane.caption("")
            pane.say("")
        self._refuse(note)

    def _refuse(self, note: str) -> None:
        self.rows = []
        self.frame.border_title, self.frame.border_subtitle = "Shared fragments", ""
        self.shared.say(note)

    def _compare(self, subjects: tuple[Subject, Subject], *, patient: bool = False) -> None:
        corpus, name, choice = self.bench.corpus, self.bench.model.name, self.choice.copy()

        def failed(message: str) -> None:
            self.choice = {}
            self._refuse(message)

        def done(result: "Likeness | str") -> None:
            if not isinstance(result, str):
                self._show(result)
                return
            self._refuse(
                f"Compiling {_KERNELS[result]}, once for this installation. It can take a minute, "
                "and the other pages work meanwhile."
            )
            self.background(
                lambda _: compile_apart(result),
                lambda _: self._compare(subjects, patient=True),
                lane="compile",
            )

        self.frame.border_subtitle = "working…"
        self.background(
            lambda store: compare(store, subjects, corpus, name, choice, patient=patient),
            done,
            lane="model",
            failed=failed,
        )

    def _show(self, shown: "Likeness") -> None:
        self.shown, compared = shown, shown.compared
        skipping = sum(bool(each.skipped_a or each.skipped_b) for each in compared.shared)
        self.frame.border_title = f"{len(compared.shared):,} shared, {skipping:,} by skipping"
        self.frame.border_subtitle = (
            f"kernel {compared.value:.3f}, similarity {compared.similarity:.3f}"
        )
        self.shared.note = "They share nothing under this kernel."
        self._settings()
        self._list([each.text for each, _ in self.rows[self.shared.cursor :][:1]])

    def _settings(self) -> None:
        assert self.shown
        kernel = self.shown.compared.kernel
        chips = [chip("k", _KERNELS[kernel.name], "kernel(1)", on=True)]
        for name, (key, sign, _, _) in _SETTINGS.items():
            if name in kernel.settings():
                chips.append(
                    chip(key, f"{sign}={getattr(kernel, name):g}", f"adjust('{name}', 1)")
                    + clickable("−", f"adjust('{name}', -1)", "dim")
                    + clickable("+", f"adjust('{name}', 1)", "dim")
                )
        if not self.shown.beside.subjects[0].sentence.trees:
            chips.append(chip("v", self.shown.beside.view, "view"))
        self.chips.show([*chips, chip("h", "hide unshared", "hide", on=self.hiding)])

    def _list(self, before: Sequence[str]) -> None:
        """The cursor stays on a fragment of `before`, if there still is one."""
        assert self.shown
        sampled = len(self.shown.beside.sample)
        rows = self.rows = [
            (each, lead)
            for lead in self.shown.leads
            for each in (lead.fragment, *lead.inside * (lead.fragment.text in self.unfolded))
        ]

        def line(index: int) -> Text:
            each, lead = rows[index]
            return _row(fragment_cells(each, lead if each is lead.fragment else None, sampled))

        cursor = next((n for n, (each, _) in enumerate(rows) if each.text in before), 0)
        self.shared.offer(len(rows), line, cursor=cursor)
        self._light()

    @on(Menu.Moved)
    def _light(self) -> None:
        if self.shown is None:
            return
        beside, compared, _ = self.shown
        selected = [each for each, _ in self.rows[self.shared.cursor :][:1]]
        for side, (tree, spans) in enumerate(compared.trees):
            subject, (nodes, skipped) = beside.subjects[side], _covered(selected, side)
            title = subject.id if subject.sentence.number else "typed"
            self.sentences[side].caption(f"{self.chosen if side else 'Selected'}: {title}")
            self.sentences[side].border_subtitle = standing(beside, side)
            self.sentences[side].tell(
                lit_sentence(subject.sentence, subject.pair, (spans[node] for node in nodes))
            )
            matched, passed = _covered(compared.shared, side)
            title = f"{len(matched):,} of {len(tree):,} nodes shared"
            self.trees[side].caption(title, "◀ matched  * skipped")
            lines = draw_shared(
                tree, matched | passed, lit=nodes, skipped=skipped, hide=self.hiding
            )
            reveal = [y for y, node in enumerate(lines) if node in nodes | skipped]
            self.trees[side].show(list(lines.values()), reveal=reveal)

    @on(Menu.Chosen)
    def action_unfold(self) -> None:
        for _, lead in self.rows[self.shared.cursor :][:1]:
            self.unfolded ^= {lead.fragment.text}
            self._list([lead.fragment.text])

    def action_hide(self) -> None:
        if self.shown:
            self.hiding = not self.hiding
            self._settings()
            self._light()

    def action_find(self) -> None:
        from cmpwb.explanations.sharing import exact_text

        for each, _ in self.rows[self.shared.cursor :][:1]:
            assert self.shown
            beside, compared, _ = self.shown
            view = None if beside.subjects[0].sentence.trees else beside.view
            self.bench.find_fragment(exact_text(compared, each), view)

    def _choose(self, **changes: object) -> None:
        if self.shown:
            self.choice |= changes
            self._compare(self.shown.beside.subjects)

    def action_kernel(self, by: int) -> None:
        if self.shown:
            names = list(_KERNELS)
            now = self.choice.get("kernel", self.shown.compared.kernel.name)
            self._choose(kernel=names[(names.index(now) + by) % len(names)])

    def action_adjust(self, name: str, by: int) -> None:
        if self.shown:
            kernel = self.shown.compared.kernel
            kernel = replace(kernel, name=self.choice.get("kernel", kernel.name))
            _, sign, step, most = _SETTINGS[name]
            if name not in kernel.settings():
                self.bench.tell(f"{_KERNELS[kernel.name]} has no {sign}.")
                return
            value = self.choice.get(name, getattr(kernel, name)) + by * step
            self._choose(**{name: round(min(most, max(step, value)), 6)})

    def action_view(self) -> None:
        if self.shown is None:
            return
        from cmpwb.pairs.recipe import GIVEN_VIEW
        from cmpwb.pairs.views import VIEWS

        given = min(len(subject.sentence.trees) for subject in self.shown.beside.subjects)
        views = [f"{GIVEN_VIEW}{n + 1}" for n in range(given)] or list(VIEWS)
        dialog = Pick("The tree that the kernel sees", {view: view for view in views})
        self.bench.ask(dialog, lambda view: self._choose(view=view))

    def action_pin(self) -> None:
        bench = self.bench
        bench.beside = None
        bench.pinned = None if bench.pinned else bench.subject
        bench.tell("Pinned the left pair. Select another." if bench.pinned else "Dropped the pin.")
        self.catch_up()
