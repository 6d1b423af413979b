"""Why: the selected pair's score, taken apart."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from workbench.tui.correcting import Labelling
from workbench.tui.page import step_keys
from workbench.tui.widgets.reasons import Reasons


class WhyScreen(Labelling):
    HELP = (
        "The fragments' contributions and the bias sum to the score, and a pair above zero is a "
        "comparison. The model sees several views of a pair, each a tree. The selected fragment "
        "is lit in its view (◀) and in the sentence, and * is a node that it skips."
    )
    AUTO_FOCUS = "#fragments"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "Open", tooltip="List pairs with this fragment, or compare"),
        *step_keys("pair of the list"),
    ]

    def body(self) -> ComposeResult:
        yield Reasons()

    def depends_on(self) -> object:
        return self.bench.revision, self.bench.subject

    def reload(self) -> None:
        self.query_one(Reasons).explain(self.bench.subject)

    def action_choose(self) -> None:
        reasons = self.query_one(Reasons)
        (reasons.nearest if reasons.nearest.has_focus else reasons.fragments).choose()
