"""A list that a search by tree can narrow. The words that hold the pattern are lit."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from rich.text import Text

from cmpwb.display.marking import row_line
from cmpwb.tui.widgets.listing import Listing
from cmpwb_store.browse import Row

if TYPE_CHECKING:
    from cmpwb.explanations.search import Lit, TreeSearch


class Holders(Listing):
    search: "TreeSearch | None" = None

    def __init__(self, captioned: Callable[[str], object]) -> None:
        super().__init__(captioned, draw=self._lit_line)

    def lit(self, row: Row | None) -> "Lit | None":
        return self.search.light(self.page.bench.store, row) if self.search and row else None

    def _lit_line(self, row: Row) -> Text:
        lit = self.lit(row)
        # The cursor, the scroll bar and an ellipsis each take a column.
        return row_line(row, lit.words if lit else (), self.size.width - 3)
