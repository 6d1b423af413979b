"""What two pairs share as terminal text, for `explain --with` and for the Compare page."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text

from cmpwb.display.marking import row_cells
from cmpwb.display.text import inert
from cmpwb.display.why import signed
from cmpwb_store.browse import Row

if TYPE_CHECKING:
    from cmpwb.explanations.sharing import Beside, Lead
    from cmpwb_kernels.shared import SharedFragment

HEADER = ("kernel", "model", "pairs", "fragment")


def standing(beside: Beside, side: int) -> Text:
    """One pair's label, and what the model says of it."""
    sentence, pair, *_ = beside.subjects[side]
    prediction = beside.scored[side].prediction if beside.scored else None
    label, predicted, score = row_cells(Row(sentence, pair, prediction, None, False))
    text = Text("no label") if label.plain == "·" else Text.assemble("label ", label)
    return Text.assemble(text, ", model ", predicted, " ", score) if prediction else text


def fragment_cells(each: SharedFragment, lead: Lead | None = None, sampled: int = 0) -> list[Text]:
    """With no `lead` it is a fragment inside the one above."""
    words = Text("  " * (lead is None) + inert(each.text), "" if lead else "dim")
    words.highlight_regex(r"(?<=\[)\*(?=[ \]])", "bold yellow")
    push, share = Text(), ""
    if lead and lead.push and round(lead.push, 2):
        push = signed(lead.push)
    if lead and lead.holders is not None:
        share = "<1%" if lead.holders < sampled / 100 else f"{lead.holders / sampled:.0%}"
    if lead and lead.inside:
        words.append(f"  +{len(lead.inside):,}", "dim")
    return [Text(f"{each.weight:.3f}", "dim"), push, Text(share), words]
