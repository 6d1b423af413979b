"""Compare: two pair trees, and the fragments that they share under a kernel."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical

from cmpwb.corpora.browsing import Subject, find_subject, with_parse
from cmpwb.display.marking import lit_sentence
from cmpwb.display.text import bar, inert
from cmpwb.display.trees import draw_tree
from cmpwb.tui.dialogs import Pick
from cmpwb.tui.page import Page, opener, step_keys
from cmpwb.tui.widgets.bars import clickable
from cmpwb.tui.widgets.chips import Chips, chip
from cmpwb.tui.widgets.lines import Menu, Pane, Prose
from cmpwb_kernels.limits import MAX_DISTANCE, MAX_SIZE
from cmpwb_store.browse import pair_after
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json

if TYPE_CHECKING:
    from cmpwb.explanations.fragments import Compared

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


class Shown(NamedTuple):
    subjects: tuple[Subject, Subject]
    view: str
    compared: "Compared"


def compare(store: Store, one: Subject, other: Subject, name: str, choice: Json) -> Shown:
    from cmpwb.explanations.fragments import compare_trees, comparison_kernel, tree_of
    from cmpwb.models.model import load_model
    from cmpwb.pairs.recipe import KernelChoice

    model = load_model(store, name)
    view, kernel = comparison_kernel(model, KernelChoice(**choice))
    trees = (
        tree_of(side.sentence, with_parse(store, side, model.parser), side.pair, view, model)
        for side in (one, other)
        if side.pair
    )
    return Shown((one, other), view, compare_trees(kernel, *trees))


def partner(store: Store, subject: Subject, name: str) -> Subject:
    """The nearest labelled pair or, where the model has none to give, the next stored pair."""
    from cmpwb.explanations.fragments import pair_fragments
    from cmpwb.explanations.nearest import neighbours
    from cmpwb.models.model import load_model

    model, (sentence, pair, *_) = load_model(store, name), subject
    if pair and model.pairs and bool(sentence.trees) != bool(model.structures):
        explained = pair_fragments(sentence, with_parse(store, subject, model.parser), pair, model)
        if near := neighbours(store, model, sentence, explained, count=1):
            return Subject(near[0].sentence, near[0].pair)
    if following := pair_after(store, sentence.number):
        return find_subject(store, following)
    raise CmpwbError("There is no second pair. Pin this one with space, and type another in Try.")


def _same(one: Subject, other: Subject) -> bool:
    """Typed pairs may have one id, and a pair stays itself when it is labelled."""
    return (one.id, one.sentence.text) == (other.id, other.sentence.text)


class CompareScreen(Page):
    HELP = (
        "The selected pair is on the left. On the right is the pair that you pinned with space, or "
        "else the nearest labelled pair. The weights sum to the kernel. The selected fragment is "
        "lit (◀) in both trees, and * is a node that it skips, which Partial Tree cannot do. S is "
        "the most nodes in a fragment, L the longest skip, and λ the decay."
    )
    AUTO_FOCUS = "#shared"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("k", "kernel(1)", "Kernel", tooltip="Next kernel"),
        Binding("K", "kernel(-1)", "Previous kernel", False),
        *(
            binding
            for name, (key, sign, _, _) in _SETTINGS.items()
            for binding in (
                Binding(
                    key,
                    f"adjust('{name}', 1)",
                    name.title(),
                    name != "mu",
                    key_display=f"{key}/{key.upper()}",
                    tooltip=f"Raise {sign}, the {name}",
                ),
                Binding(key.upper(), f"adjust('{name}', -1)", f"Lower {sign}, the {name}", False),
            )
        ),
        opener("v", "view", "View", "Choose the view that the kernel sees"),
        Binding("space", "pin", "Pin", False, tooltip="Pin the left pair, or drop the pin"),
        *(replace(binding, show=False) for binding in step_keys("pair of the list")),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.choice: Json = {}
        self.shown: Shown | None = None
        self.chips = Chips()
        self.sentences = [Prose(classes="sentence") for _ in range(2)]
        self.trees = [Pane("Tree") for _ in range(2)]
        self.shared = Menu("Shared fragments", id="shared")

    def body(self) -> ComposeResult:
        yield self.chips
        with Container(id="split"):
            with Vertical(id="sides"):
                yield Horizontal(*self.sentences, id="sentences")
                yield Horizontal(*self.trees)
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
        beside = self.bench.beside
        if beside and _same(beside[0], subject):
            self._compare(subject, beside[1])
        elif pinned and not _same(pinned, subject):
            self._compare(subject, pinned)
        else:
            self.background(
                lambda store: partner(store, subject, name),
                partial(self._compare, subject),
                lane="model",
                failed=self._clear,
            )

    def _clear(self, note: str) -> None:
        self.shown = None
        for pane in (*self.sentences, *self.trees):
            pane.caption("")
            pane.say("")
        self._refuse(note)

    def _refuse(self, note: str) -> None:
        self.shared.caption("Shared fragments")
        self.shared.say(note)

    def _compare(self, one: Subject, other: Subject) -> None:
        name, choice = self.bench.model.name, self.choice.copy()

        def failed(message: str) -> None:
            self.choice = {}
            self._refuse(message)

        self.shared.border_subtitle = "working…"
        self.background(
            lambda store: compare(store, one, other, name, choice),
            self._show,
            lane="model",
            failed=failed,
        )

    def _show(self, shown: Shown) -> None:
        compared, kernel = shown.compared, shown.compared.kernel
        before = self.shown.compared.shared[self.shared.cursor :][:1] if self.shown else []
        self.shown = shown
        chips = [chip("k", _KERNELS[kernel.name], "kernel(1)", on=True)]
        for name, (key, sign, _, _) in _SETTINGS.items():
            if name in kernel.settings():
                chips.append(
                    chip(key, f"{sign}={getattr(kernel, name):g}", f"adjust('{name}', 1)")
                    + clickable("−", f"adjust('{name}', -1)", "dim")
                    + clickable("+", f"adjust('{name}', 1)", "dim")
                )
        if not shown.subjects[0].sentence.trees:
            chips.append(chip("v", shown.view, "view"))
        self.chips.show(chips)
        skipping = sum(bool(each.skipped_a or each.skipped_b) for each in compared.shared)
        self.shared.caption(
            f"{len(compared.shared):,} shared, {skipping:,} by skipping",
            f"kernel {compared.value:.3f}, similarity {compared.similarity:.3f}",
        )
        self.shared.note = "They share nothing under this kernel."
        texts = [each.text for each in compared.shared]
        cursor = next((texts.index(each.text) for each in before if each.text in texts), 0)
        self.shared.offer(len(texts), partial(self._line, compared), cursor=cursor)
        self._light()

    def _line(self, compared: "Compared", index: int) -> Text:
        each = compared.shared[index]
        words = Text(inert(each.text))
        words.highlight_regex(r"(?<=\[)\*(?=[ \]])", "bold yellow")
        return Text.assemble(
            f"{each.weight:.3f} ",
            (f"{bar(each.weight, compared.shared[0].weight, 5):<6}", "blue"),
            words,
        )

    @on(Menu.Moved)
    def _light(self) -> None:
        if self.shown is None:
            return
        compared = self.shown.compared
        marks: list[tuple[tuple[int, ...], tuple[int, ...]]] = [((), ())] * 2
        for each in compared.shared[self.shared.cursor :][:1]:
            marks = [(each.nodes_a, each.skipped_a), (each.nodes_b, each.skipped_b)]
        for side, (nodes, skipped) in enumerate(marks):
            subject, (tree, spans) = self.shown.subjects[side], compared.trees[side]
            title = f"Pair {subject.id}" if subject.sentence.number else "Typed pair"
            pinned = side and subject == self.bench.pinned
            self.sentences[side].caption(title, "pinned" if pinned else "")
            self.sentences[side].tell(
                lit_sentence(subject.sentence, subject.pair, (spans[node] for node in nodes))
            )
            self.trees[side].caption(f"{len(tree):,} nodes", "◀ matched  * skipped")
            drawn = draw_tree(tree, lit=set(nodes), skipped=set(skipped))
            self.trees[side].show(list(drawn.split()), reveal=(*nodes, *skipped))

    def _choose(self, **changes: object) -> None:
        if self.shown:
            self.choice |= changes
            self._compare(*self.shown.subjects)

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

        given = min(len(subject.sentence.trees) for subject in self.shown.subjects)
        views = [f"{GIVEN_VIEW}{n + 1}" for n in range(given)] or list(VIEWS)
        self.bench.push_screen(
            Pick("The tree that the kernel sees", {view: view for view in views}),
            lambda view: self._choose(view=view) if view else None,
        )

    def action_pin(self) -> None:
        bench = self.bench
        bench.beside = None
        bench.pinned = None if bench.pinned else bench.subject
        bench.tell("Pinned the left pair. Select another." if bench.pinned else "Dropped the pin.")
        self.catch_up()
