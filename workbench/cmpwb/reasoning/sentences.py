"""A whole sentence as clauses: the forms of its structures, and of what lies between them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cmpwb.language import cues
from cmpwb.reasoning import forms as f
from cmpwb.reasoning.frames import main_verb
from cmpwb.reasoning.hedges import CONDITION, QUESTION
from cmpwb.reasoning.numerals import is_numeral
from cmpwb.reasoning.statements import statement
from cmpwb.reasoning.structure_forms import Reading, reading
from cmpwb.reasoning.things import Things
from cmpwb.reasoning.words import NOUNS, Run, Words, runs
from cmpwb_store.records import Structure
from cmpwb_store.structure_labels import MEASUREMENTS

# Each says that both of its clauses hold.
_ADDING = frozenset(
    "and but while whereas although though yet so because then nor which who that".split()
)
_DENYING = ("it is not true that".split(), "it is not the case that".split())


class Clause(NamedTuple):
    formula: f.Formula
    topic: f.Term
    changes: bool = False


class Sentence(NamedTuple):
    """The clauses all hold, unless the `joint` is "or", "not", or "if" with the condition first.

    `facts` are taken for granted. `gap` is a further clause, which could not be read.
    """

    clauses: tuple[Clause, ...]
    joint: str = "and"
    facts: tuple[f.Formula, ...] = ()
    gap: f.Gap | None = None

    def joined(self, formulas: Sequence[f.Formula]) -> f.Formula:
        if self.joint == "not":
            return f.Not(formulas[0])
        if self.joint == "if":
            return f.Or((f.Not(formulas[0]), f.all_of(*formulas[1:])))
        return f.Or(tuple(formulas)) if self.joint == "or" else f.all_of(*formulas)


def sentence(w: Words, structures: Sequence[Structure], *, asked: bool) -> Sentence:
    """Only a sentence that is `asked` may be a question. Raises `Unread`."""
    if w.is_auxiliary(0) and w.form(1) in cues.PLAIN_NEGATORS:
        raise f.Unread(w.said((0, 1)), '"yes" to a negative question may mean either')
    if w.form(0) in ("who", "what", "which", "whose", "why", "how", "where"):
        raise f.Unread(w.said((0,)), "it is no yes/no question")
    denial = _denial(w)
    found = [each for each in _outermost(w, structures) if each[0].clause[0] >= denial]
    readings = [each for each, _ in found]
    taken = {*range(denial), *(node for each in readings for node in each.taken)}
    loose = {each.clause: gap for each in readings if (gap := _loose(w, each, taken))}
    gaps, unread = list(loose.values()), set(loose)
    for run in _other_clauses(w, readings, taken):
        earlier = [each.topic for each in readings if each.clause[0] < run[0]]
        try:
            if w.form(run[0] - 1) in cues.RELATIVES:
                raise f.Unread(w.said(run))
            readings.append(statement(w, run, earlier[-1] if earlier else ()))
            taken.update(run)
        except f.Unread as error:
            gaps.append(error.gap)
    readings.sort(key=lambda each: each.clause)
    joint = _joint(w, readings, taken)
    if denial and (
        len(readings) != 1
        or any(w.lower[n] in cues.DENIALS for n in w.all[denial:])
        or any(s.negated for _, s in found)
    ):
        raise f.Unread(w.said(range(denial)))
    joint = "not" if denial else joint
    for each in readings:
        allowed = {QUESTION if asked else "", CONDITION if joint == "if" else ""}
        if doubts := [gap for gap in each.form.gaps if gap.why not in allowed]:
            gaps.insert(0, doubts[0])
            unread.add(each.clause)
    if joint == "if":
        readings.sort(key=lambda each: w.form(each.clause[0] - 1) != "if")
    changes = [each for each, structure in found if structure.type == "change"]
    clauses = tuple(
        Clause(formula, _topic(w, each.topic), each in changes)
        for each in readings
        if each.clause not in unread and not isinstance(formula := each.form.formula, f.Unsaid)
    )
    if not clauses or (gaps and (asked or joint != "and")):
        raise f.Unread(*((gaps[0].words, gaps[0].why) if gaps else (w.text,)))
    facts = tuple(fact for each in readings for fact in each.facts if not f.free_variables(fact))
    return Sentence(clauses, joint, facts, gaps[0] if gaps else None)


def _denial(w: Words) -> int:
    """How many words of "it is not true that" open the sentence."""
    return next((len(words) for words in _DENYING if w.lower[: len(words)] == words), 0)


def _topic(w: Words, run: Run) -> f.Term:
    things = Things(w)
    return things.term(run) if things.is_simple(run) else f.Unsaid()


def _outermost(w: Words, structures: Sequence[Structure]) -> list[tuple[Reading, Structure]]:
    """Not "oldest" in "the oldest monk is tall", nor "more" in "more than 4 feet tall"."""
    found = [(reading(w, each), each) for each in structures if not _only_bounds(w, each)]
    found.sort(
        key=lambda pair: (
            pair[1].type != "change",
            pair[1].type not in MEASUREMENTS,
            -len(pair[0].taken),
        )
    )
    kept: list[tuple[Reading, Structure]] = []
    for pair in found:
        node = w.at(pair[1].predicate)[0]
        if all(node not in other.taken for other, _ in kept):
            inside = [each for each in kept if w.at(each[1].predicate)[0] in pair[0].taken]
            kept = [*(each for each in kept if each not in inside), pair]
    return kept


def _only_bounds(w: Words, structure: Structure) -> bool:
    """The "more" of "five or more" and of "more than half of them" belongs to a quantifier."""
    node = w.at(structure.predicate)[0]
    after_number = w.form(node - 1) == "or" and is_numeral(w.form(node - 2))
    return after_number or tuple(map(w.form, range(node + 1, node + 4))) == ("than", "half", "of")


def _loose(w: Words, each: Reading, taken: set[int]) -> f.Gap | None:
    """Words of a structure's clause that its form leaves out."""
    loose = [node for node in each.clause if node not in taken and not w.is_idle(node)]
    return f.Gap(w.said(next(runs(loose))), f.NO_RULE) if loose else None


def _other_clauses(w: Words, readings: Sequence[Reading], taken: set[int]) -> Iterator[Run]:
    """A stretch with no verb goes with the one beside it: "Ann and | Bo smiled"."""
    covered = {*range(_denial(w)), *(node for each in readings for node in each.clause)}
    pending: list[Run] = []
    numbers = (w.amount((n,)) for n in w.all if w.tag(n) == "NUM")
    unbroken = taken.union(*(each[1] for each in numbers if each))
    for run in runs(n for n in w.all if n not in covered and (n in unbroken or not w.is_break(n))):
        if all(node in taken or w.is_idle(node) for node in run) and (
            taken >= {*run} or main_verb(w, run) is None or run[-1] + 1 in covered or len(run) < 3
        ):
            continue
        beside = pending and pending[-1][-1] + 2 >= run[0] - (w.form(run[0] - 2) == ",")
        relative = w.form(run[0] - 1) in cues.RELATIVES
        verbless = beside and (main_verb(w, pending[-1]) is None or main_verb(w, run) is None)
        count = next((n for n in pending[-1] if w.tag(n) == "NUM"), 0) if beside else 0
        if (
            count
            and verbless
            and w.tag(run[0]) == "NUM"
            and main_verb(w, w.all[pending[-1][0] : count])
        ):
            # "Sold 5 cars in May and 7 cars in June" says "sold" twice.
            pending.append((*(n for n in pending[-1] if n < count), *run))
        elif beside and (verbless or relative) and w.form(run[0] - 1) != "if":
            pending[-1] = w.all[pending[-1][0] : run[-1] + 1]
        else:
            pending.append(run)
    yield from pending


def _joint(w: Words, readings: Sequence[Reading], taken: set[int]) -> str:
    words = [w.lower[n] for n in w.all if n not in taken and w.is_break(n) and w.lower[n].isalpha()]
    others = [word for word in words if word not in _ADDING]
    others += [
        w.lower[n]
        for n in w.all
        if n not in taken and w.lower[n] == "that" and w.is_break(n) and w.tag(n - 1) not in NOUNS
    ]
    if not others:
        return "and"
    denied = any(w.lower[n] in cues.DENIALS for n in w.all)
    if others == ["if"] and len(readings) == 2:
        return "if"
    if set(words) == {"or"} and len(readings) == len(words) + 1 and not denied:
        return "or"
    raise f.Unread(others[0])
