"""The paper's tables 4 and 5, for the decoder, the scorers alone, and the rules.

A predicate is right if its word and type are. A role is right if its predicate's word, its name
and its head word are, so a missed or spurious predicate costs all its roles. As in the paper,
averages and role figures leave out plain positives and negatives.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from cmpwb.evaluation.metrics import counted_scores
from cmpwb.structures.assembly import Analysis, as_analysis
from cmpwb.structures.constructions import Wording
from cmpwb.structures.decoder import decode, unconstrained
from cmpwb.structures.model import StructureModel, choices
from cmpwb.structures.rules import rule_structures
from cmpwb.structures.scheme import Example
from cmpwb_store.records import Json
from cmpwb_store.structure_labels import PLAIN, PREDICATE_TYPES, ROLES

SYSTEMS = ("decoder", "unconstrained", "rules")
Table = tuple[str, list[str], list[list[str]]]


class Tally:
    """Counts of gold, predicted and right answers, by label."""

    def __init__(self) -> None:
        self.gold: Counter[str] = Counter()
        self.predicted: Counter[str] = Counter()
        self.right: Counter[str] = Counter()

    def add(self, gold: set[tuple[str, object]], predicted: set[tuple[str, object]]) -> None:
        self.gold.update(label for label, _ in gold)
        self.predicted.update(label for label, _ in predicted)
        self.right.update(label for label, _ in gold & predicted)

    def figures(self, labels: Sequence[str], *, partial: bool = False) -> Json:
        """Micro-averaged over the labels. Partial gold cannot show that an answer is wrong."""
        gold, predicted, right = (
            sum(counts[label] for label in labels)
            for counts in (self.gold, self.predicted, self.right)
        )
        figures = counted_scores(right=right, found=predicted, gold=gold)
        return {key: figures[key] for key in ("recall", "support")} if partial else figures


def evaluate_structures(model: StructureModel, examples: Iterable[Example]) -> Json:
    """Each system's `predicates` and `roles` by label, with an `average`.

    Fully labelled sentences are scored under `systems`, and partial ones under `partial`.
    """
    return score((example, analyses(model, example)) for example in examples)


def analyses(model: StructureModel, example: Example) -> dict[str, Analysis]:
    wording = Wording(example.parse)
    found: dict[str, Analysis] = {system: {} for system in SYSTEMS}
    for node, kind in model.find_predicates(wording):
        candidates, scores = model.score_candidates(wording, node, kind)
        found["decoder"][node] = kind, choices(candidates, decode(scores, kind))
        found["unconstrained"][node] = kind, choices(candidates, unconstrained(scores))
    found["rules"] = as_analysis(wording, rule_structures(example.text, example.parse))
    return found


def score(answers: Iterable[tuple[Example, dict[str, Analysis]]]) -> Json:
    tallies: dict[bool, dict[str, Tally]] = {False: defaultdict(Tally), True: defaultdict(Tally)}
    sentences: Counter[bool] = Counter()
    for example, found in answers:
        sentences[example.partial] += 1
        gold = facts_of(as_analysis(Wording(example.parse), example.structures))
        for system, analysis in found.items():
            tallies[example.partial][system].add(gold, facts_of(analysis))
    result: Json = {"sentences": sentences.total(), "partial_sentences": sentences[True]}
    for partial, name in ((False, "systems"), (True, "partial")):
        result[name] = {
            system: _summary(tally, partial=partial) for system, tally in tallies[partial].items()
        }
    return result


def facts_of(analysis: Analysis) -> set[tuple[str, object]]:
    facts: set[tuple[str, object]] = set()
    for node, (kind, roles) in analysis.items():
        facts.add((kind, node))
        if kind not in PLAIN:
            facts.update((role, (node, head)) for role, head, _ in roles)
    return facts


def _summary(tally: Tally, *, partial: bool) -> Json:
    def rows(labels: Sequence[str], **averages: Sequence[str]) -> Json:
        counts = tally.gold if partial else tally.gold + tally.predicted
        groups = {name: [name] for name in labels if counts[name]} | averages
        return {name: tally.figures(group, partial=partial) for name, group in groups.items()}

    marked = [kind for kind in PREDICATE_TYPES if kind not in PLAIN]
    others = [role for role in ROLES if role not in ("figure", "scale")]
    return {
        "predicates": rows(PREDICATE_TYPES, average=marked, average_with_plain=PREDICATE_TYPES),
        "roles": rows(ROLES, average=ROLES, average_without_figure_and_scale=others),
    }


def structure_tables(result: Json) -> list[Table]:
    """Each table's title, header and rows, with figures as percentages."""
    tables = []
    for name, measures, note in (
        ("systems", {"precision": "P", "recall": "R", "f1": "F1"}, ""),
        ("partial", {"recall": "R"}, ", partly labelled sentences"),
    ):
        for part, title, heading, order in (
            ("predicates", "Predicate types (the paper's table 4)", "type", PREDICATE_TYPES),
            ("roles", "Roles (the paper's table 5)", "role", ROLES),
        ):
            systems = {system: figures[part] for system, figures in result[name].items()}
            # Constraints come after the predicates are chosen, so they change nothing in table 4.
            if part == "predicates":
                systems.pop("unconstrained", None)
            labels = dict.fromkeys(label for figures in systems.values() for label in figures)
            rows = [
                _row(label, [figures.get(label, {}) for figures in systems.values()], measures)
                for label in sorted(labels, key=lambda x: order.index(x) if x in order else 99)
            ]
            header = [heading, "gold", *(f"{s} {'/'.join(measures.values())}" for s in systems)]
            if rows:
                tables.append((title + note, header, rows))
    return tables


def _row(label: str, cells: list[Json], measures: Iterable[str]) -> list[str]:
    figures = [" ".join(f"{100 * cell.get(key, 0):5.1f}" for key in measures) for cell in cells]
    name = label.replace("_", " ") if label.startswith("average") else label
    return [name, str(cells[0].get("support", 0)), *figures]
