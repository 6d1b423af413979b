"""An explanation as Python programs get it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cmpwb_store.encoding import structure_json
from cmpwb_store.records import Json

# `import cmpwb` offers this class, and must not load the kernels.
if TYPE_CHECKING:
    from cmpwb.explanations.depths import Depths, Neighbour
    from cmpwb.models.model import Model


class Explanation:
    """Why a pair or a claim scored as it did. In a notebook it draws itself."""

    def __init__(self, depths: Depths, model: Model, near: Sequence[Neighbour] | None) -> None:
        self._depths, self._model, self._near = depths, model, near

    @property
    def score(self) -> float:
        """A pair's score, or a claim's log-odds: `bias` plus the shares of `words`."""
        return self._depths.first.score

    @property
    def bias(self) -> float:
        return self._depths.first.bias

    @property
    def words(self) -> list[tuple[str | None, float]]:
        """Each word in order with its share. None stands for what belongs to no word."""
        account = self._depths.first
        return [(span and span.of(account.text), value) for span, value in account.words]

    @property
    def reasons(self) -> list[tuple[str, float]]:
        """In plain words, the strongest first."""
        return [(reason.text, reason.value) for reason in self._depths.first.reasons]

    def json(self) -> Json:
        """What `cmpwb explain --json` prints."""
        from cmpwb.explanations.fragments import explained_json
        from cmpwb.explanations.nearest import neighbour_json

        depths = self._depths
        result: Json = {"id": depths.id, "text": depths.sentence.text}
        result |= explained_json(depths.explained, self._model) | depths.json()
        near = {} if self._near is None else {"nearest": list(map(neighbour_json, self._near))}
        return (
            result | {"structures": list(map(structure_json, depths.explained.structures))} | near
        )

    def __repr__(self) -> str:
        account = self._depths.first
        return f"Explanation({account.answer!r}, score={account.score:+.2f})"

    def _repr_html_(self) -> str:
        from cmpwb.explanations.notebook import depths_html

        return depths_html(self._depths, self._near or ())
