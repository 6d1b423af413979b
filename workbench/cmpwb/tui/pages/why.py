"""Why: the score of the selected pair or claim, taken apart."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from cmpwb.tui.correcting import Labelling
from cmpwb.tui.page import FIND_KEY, step_keys
from cmpwb.tui.widgets.reasons import DEPTH_KEYS, Reasons


class WhyScreen(Labelling):
    HELP = (
        "The marks under a word are its share of the score: + speaks for the answer named in the "
        "frame, and - against. d goes from the reasons to each view's total, to the fragments in "
        "their trees, and to the nearest labelled pairs. Enter on a reason or a view lists its "
        "fragments. The selected fragment is lit in its tree (◀), and * is a node that it skips."
    )
    AUTO_FOCUS = "#reasons"
    BINDINGS: ClassVar[list[BindingType]] = [
        *DEPTH_KEYS,
        Binding("enter", "choose", "Open", tooltip="Open a reason, view, fragment or pair"),
        FIND_KEY,
        *step_keys("pair of the list"),
    ]

    def body(self) -> ComposeResult:
        yield Reasons()

    def depends_on(self) -> object:
        return self.bench.revision, self.bench.subject

    def reload(self) -> None:
        self.query_one(Reasons).explain(self.bench.subject)

    def action_deepen(self, by: int) -> None:
        self.query_one(Reasons).action_deepen(by)

    def action_find(self) -> None:
        self.query_one(Reasons).action_find()

    def action_choose(self) -> None:
        self.query_one(Reasons).menu.choose()
