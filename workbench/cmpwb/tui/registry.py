"""The pages of the workbench. To add one, subclass `Page` and list it here."""

from importlib import import_module
from typing import NamedTuple

from textual.screen import Screen


class Entry(NamedTuple):
    """`place` is module:class under `cmpwb.tui`. It is imported when the page first opens."""

    title: str
    place: str
    purpose: str

    def make(self) -> Screen[None]:
        module, name = self.place.split(":")
        page: Screen[None] = getattr(import_module(f"cmpwb.tui.{module}"), name)()
        return page


# The number keys open them, in this order. The tenth has 0.
PAGES = {
    "browse": Entry("Browse", "pages.browse:BrowseScreen", "Search, filter and sort a corpus"),
    "why": Entry("Why", "pages.why:WhyScreen", "The words, views and fragments behind a score"),
    "compare": Entry("Compare", "pages.compare:CompareScreen", "What two pair trees share"),
    "try": Entry("Try", "pages.trial:TryScreen", "Type a sentence and see it analysed"),
    "label": Entry("Label", "pages.label:LabelScreen", "Label the least certain pairs; retrain"),
    "structures": Entry(
        "Structures", "pages.structures:StructuresScreen", "Predicates, roles and logical forms"
    ),
    "report": Entry("Report", "report.screen:ReportScreen", "Who beats whom, with the quotes"),
    "experiments": Entry(
        "Experiments", "experiments.screen:ExperimentsScreen", "Run experiments and read results"
    ),
    "learned": Entry(
        "Learned", "pages.learned:LearnedScreen", "The patterns that the model relies on"
    ),
    "versus": Entry("Versus", "pages.versus:VersusScreen", "What two models disagree about"),
}
