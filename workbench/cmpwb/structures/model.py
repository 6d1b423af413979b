"""A trained structure model: classify the predicates, score the candidates, decode."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cmpwb.formats.output import model_file
from cmpwb.structures import decoder
from cmpwb.structures.argument_features import argument_candidates, argument_features
from cmpwb.structures.assembly import Choice, Detail, assemble
from cmpwb.structures.constructions import Wording
from cmpwb.structures.decoder import ARGUMENT_LABELS, ROLE_LABELS, TYPE_LABELS, Assignment, Scores
from cmpwb.structures.inspection import Candidate, Inspection
from cmpwb.structures.linear import Linear, log_softmax
from cmpwb.structures.predicate_features import predicate_candidates, predicate_features
from cmpwb.structures.scale_features import POLES, scale_features, scale_word
from cmpwb.structures.tagger import Tagger
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json, Parse, Span, Structure
from cmpwb_store.structure_labels import PREDICATE_TYPES

BUNDLED = Path(__file__).parents[1] / "assets" / "structures.cmpwb"
# Weights are stored as whole numbers of this step, which pack far smaller than floats.
STEP = 1 / 64
# The score of a label that the data never show, so that it is never chosen freely.
UNSEEN = -30.0
# Beside a tagger, the features have this share of each score, and of a scale's.
FEATURE_SHARE, SCALE_SHARE = 0.4, 0.7
# The tagger reads a sentence only if the features give some word this chance of being a predicate.
_WORTH_READING = 0.02


@dataclass(eq=False)
class StructureModel:
    """The columns of `arguments` are the role labels, then the argument labels.

    It has `scales` if its labels gave them. Only a `tagger` knows where a phrase ends.
    """

    predicates: Linear
    arguments: Linear
    card: Json
    trained_on: NDArray[np.uint64]
    scales: Linear | None = None
    tagger: Tagger | None = None

    def analyse(self, text: str, parse: Parse) -> tuple[Structure, ...]:
        """Every structure of a sentence, in the order of the predicates."""
        if not parse:
            return ()
        wording = Wording(parse)
        return tuple(self.structure(text, wording, *each) for each in self.find_predicates(wording))

    def structure(self, text: str, wording: Wording, predicate: int, kind: str) -> Structure:
        candidates, scores = self.score_candidates(wording, predicate, kind)
        best = decoder.decode(scores, kind)
        chance = np.exp(sum(scores.roles[j, role] for j, (role, _) in enumerate(best)))
        return self._assembled(text, wording, predicate, kind, choices(candidates, best), chance)

    def _assembled(
        self,
        text: str,
        wording: Wording,
        predicate: int,
        kind: str,
        chosen: list[Choice],
        chance: float = 1.0,
    ) -> Structure:
        detail = Detail()
        if self.tagger:
            detail = self.tagger.detail(wording.words, predicate, chosen)
            detail = detail._replace(chance=chance * detail.chance)
        if self.scales:
            scores = self.scales.scores([scale_features(wording, predicate, chosen)])
            if self.tagger:
                tagged = self.tagger.poles(wording.words, predicate, scale_word(predicate, chosen))
                scores = SCALE_SHARE * scores + (1 - SCALE_SHARE) * tagged
            scale, direction = POLES[scores.argmax()]
            detail = detail._replace(scale=scale, direction=direction)
        return assemble(text, wording, predicate, kind, chosen, detail)

    def find_predicates(self, wording: Wording) -> list[tuple[int, str]]:
        nodes = predicate_candidates(wording)
        best = self._types(wording, nodes, screened=True).argmax(1)
        return [(n, kind) for n, k in zip(nodes, best, strict=True) if (kind := TYPE_LABELS[k])]

    def _types(self, wording: Wording, nodes: list[int], *, screened: bool) -> NDArray[np.float64]:
        types = log_softmax(self.predicates.scores(predicate_features(wording, n) for n in nodes))
        if not self.tagger or (screened and np.all(types[:, 0] > -_WORTH_READING)):
            return types
        return _blended(types, self.tagger.types(wording.words)[nodes])

    def score_candidates(
        self, wording: Wording, predicate: int, kind: str
    ) -> tuple[list[int | None], Scores]:
        candidates = argument_candidates(wording, predicate)
        rows = argument_features(wording, predicate, kind, candidates)
        scores = split_scores(self.arguments.scores(rows))
        if self.tagger:
            tagged = self.tagger.arguments(wording.words, predicate, candidates)
            scores = Scores(*map(_blended, scores, tagged))
        return candidates, scores

    def inspect(self, text: str, parse: Parse, predicate: Span) -> Inspection:
        """Explain the structure at a word, read as its likeliest type even if that is None."""
        wording = Wording(parse) if parse else None
        node = wording.head_of(predicate) if wording else None
        if wording is None or node is None:
            raise CmpwbError(
                f"There is no word at {predicate.start}-{predicate.end}. Give the offsets of a "
                "predicate."
            )
        types = self._types(wording, [node], screened=False)[0]
        kind = PREDICATE_TYPES[types[1:].argmax()]
        candidates, scores = self.score_candidates(wording, node, kind)
        best = decoder.decode(scores, kind)
        second = decoder.runner_up(scores, kind, best)
        names = ["the implicit figure" if n is None else f'"{parse[n].text}"' for n in candidates]
        return Inspection(
            self.structure(text, wording, node, kind),
            _probabilities(TYPE_LABELS, types),
            tuple(
                Candidate(
                    None if n is None else parse[n].span,
                    "(implicit)" if n is None else parse[n].text,
                    ROLE_LABELS[best[j][0]],
                    ARGUMENT_LABELS[best[j][1]],
                    _probabilities(ROLE_LABELS, scores.roles[j]),
                    _probabilities(ARGUMENT_LABELS, scores.arguments[j]),
                )
                for j, n in enumerate(candidates)
            ),
            tuple(decoder.violations(decoder.unconstrained(scores), kind, names)),
            self._assembled(text, wording, node, kind, choices(candidates, second))
            if second
            else None,
            round(scores.total(best) - scores.total(second), 4) if second else None,
        )

    def to_arrays(self) -> tuple[Json, model_file.Arrays]:
        arrays: model_file.Arrays = {"trained_on": self.trained_on}
        parts = {"predicates": self.predicates, "arguments": self.arguments}
        for name, part in (parts | ({"scales": self.scales} if self.scales else {})).items():
            arrays[f"{name}/names"] = np.frombuffer("\0".join(part.names).encode(), np.uint8)
            arrays[f"{name}/weights"] = np.rint(part.weights.T / STEP).astype(np.int16, order="C")
        return self.card, arrays | model_file.nest(
            "tagger", self.tagger.weights if self.tagger else {}
        )

    @classmethod
    def from_arrays(cls, card: Json, arrays: model_file.Arrays) -> "StructureModel":
        def linear(name: str, labels: int) -> Linear:
            names = arrays[f"{name}/names"].tobytes().decode().split("\0")
            stored = arrays[f"{name}/weights"]
            # Formats 1 and 2 lack the last predicate type, `change`.
            held = labels - (name == "predicates" and len(stored) < labels)
            weights = np.zeros((len(names), labels), np.float32)
            weights[0] = UNSEEN
            weights[:, :held] = stored.reshape(held, len(names)).T * STEP
            return Linear(names, weights)

        tagged = model_file.unnest("tagger", arrays)
        try:
            return cls(
                linear("predicates", len(TYPE_LABELS)),
                linear("arguments", len(ROLE_LABELS) + len(ARGUMENT_LABELS)),
                dict(card),
                arrays["trained_on"].astype(np.uint64),
                linear("scales", len(POLES)) if "scales/names" in arrays else None,
                Tagger(tagged) if tagged else None,
            )
        except (KeyError, TypeError, ValueError) as error:
            raise model_file.damaged("The structure model", error) from error


@cache
def bundled_structure_model() -> StructureModel:
    card, arrays = model_file.unpack(BUNDLED.read_bytes(), str(BUNDLED))
    return StructureModel.from_arrays(card["model"], arrays)


def _blended(featured: NDArray[np.float64], tagged: NDArray[np.float64]) -> NDArray[np.float64]:
    return log_softmax(FEATURE_SHARE * featured + (1 - FEATURE_SHARE) * tagged)


def split_scores(scores: NDArray[np.float64]) -> Scores:
    return Scores(*map(log_softmax, np.hsplit(scores, [len(ROLE_LABELS)])))


def choices(candidates: Sequence[int | None], assignment: Assignment) -> list[Choice]:
    return [
        Choice(role, node, ARGUMENT_LABELS[g])
        for node, (r, g) in zip(candidates, assignment, strict=True)
        if (role := ROLE_LABELS[r])
    ]


def _probabilities(labels: Sequence[str | None], logs: NDArray[np.float64]) -> dict[str, float]:
    order = np.argsort(-logs, kind="stable")
    return {labels[k] or "none": round(float(np.exp(logs[k])), 4) for k in order}
