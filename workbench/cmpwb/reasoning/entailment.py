"""Whether a hypothesis follows from premises, all in English."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from cmpwb.language.cleaning import clean_text
from cmpwb.language.sentences import split_sentences
from cmpwb.limits import MAX_PREMISES, MAX_STATEMENT_CHARS, MAX_TIME_LIMIT
from cmpwb.reasoning import forms as f
from cmpwb.reasoning.agreement import Analysed
from cmpwb.reasoning.notation import has_two_tenses, written
from cmpwb.reasoning.texts import Meaning, meanings
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json

TIME_LIMIT = 10.0
Reason = Literal["follows", "contradicted", "open", "inconsistent", "time_limit", "not_understood"]
_ANSWERS: dict[str, Literal["yes", "no"]] = {"follows": "yes", "contradicted": "no"}


@dataclass(frozen=True)
class Statement:
    """A sentence with its logical form, or else with the `gap` at which reading stopped.

    In a question left open it has both, if the form misses something that the words say.
    """

    text: str
    logical_form: str | None = None
    formula: f.Formula | None = None
    gap: f.Gap | None = None

    @property
    def trouble(self) -> str:
        gap = self.gap
        return f'Not understood: {self.text} At "{gap.words}": {gap.why}.' if gap else ""

    def json(self) -> Json:
        return {
            "text": self.text,
            "logical_form": self.logical_form,
            "formula": self.formula and self.formula.json(),
            "not_understood": self.gap and {"words": self.gap.words, "why": self.gap.why},
        }


@dataclass(frozen=True)
class Entailment:
    """`used` numbers, from 0, the premises that decide the answer or contradict each other.
    `cases` holds, for an open question, the facts of a world where it is true and one where not."""

    reason: Reason
    premises: tuple[Statement, ...]
    hypothesis: Statement
    used: tuple[int, ...] = ()
    cases: tuple[tuple[str, ...], ...] = ()

    @property
    def answer(self) -> Literal["yes", "no", "unknown"]:
        return _ANSWERS.get(self.reason, "unknown")

    @property
    def not_understood(self) -> list[Statement]:
        return [each for each in (*self.premises, self.hypothesis) if each.gap]

    @property
    def because(self) -> list[str]:
        """For yes and no, the premises used. For unknown, why."""
        used = [self.premises[n].text for n in self.used]
        if self.reason == "inconsistent":
            return ["The premises contradict each other.", *used]
        if self.answer != "unknown":
            return used or [f"Its own words make it {'true' if self.answer == 'yes' else 'false'}."]
        lines = [each.trouble for each in self.not_understood]
        if self.reason == "time_limit":
            lines.append("The solver found no answer within its time limit.")
        for truth, facts in zip(("true", "false"), self.cases, strict=False):
            lines.append(f"It is {truth} if: {'; '.join(facts)}")
        return lines

    def json(self) -> Json:
        return {
            "answer": self.answer,
            "because": self.because,
            "reason": self.reason,
            "used": list(self.used),
            "cases": dict(zip(("true", "false"), map(list, self.cases), strict=False)) or None,
            "premises": [premise.json() for premise in self.premises],
            "hypothesis": self.hypothesis.json(),
        }


def entailment(sentences: Sequence[Analysed], time_limit: float) -> Entailment:
    """Whether the last sentence follows from the others."""
    from cmpwb.reasoning.solver import decide

    texts, found = [each.text for each in sentences], meanings(sentences)
    for n, text in enumerate(texts[:-1]):
        if text.endswith("?"):
            found[n] = f.Gap(text, "a premise cannot be a question")
    tenses = has_two_tenses(each.formula for each in found if isinstance(each, Meaning))
    *given, asked = (
        Statement(text, written(each.formula, tenses=tenses), each.formula)
        if isinstance(each, Meaning)
        else Statement(text, gap=each)
        for text, each in zip(texts, found, strict=True)
    )
    *stated, claim = (
        each if isinstance(each, Meaning) else Meaning(f.TRUE, f.TRUE) for each in found
    )
    wholes = [f.all_of(each.formula, each.granted) for each in stated]
    outcome, used, cases = decide(wholes, claim.formula, claim.granted, time_limit)
    if outcome == "open":
        *given, asked = (
            replace(statement, gap=statement.gap or meaning.loose_end)
            for statement, meaning in zip((*given, asked), (*stated, claim), strict=True)
        )
    # More premises cannot undo a proof, but one that was not read may settle an open question.
    unread = asked.gap or (outcome == "open" and any(each.gap for each in given))
    if unread and outcome != "inconsistent":
        return Entailment("not_understood", tuple(given), asked)
    return Entailment(outcome, tuple(given), asked, used, cases)


def checked_sentences(premises: object, hypothesis: object, time_limit: float) -> list[str]:
    """The premises' sentences, and then the hypothesis."""
    listed = [premises] if isinstance(premises, str) else premises
    if not isinstance(listed, list | tuple) or not all(isinstance(each, str) for each in listed):
        raise CmpwbError("The premises must be a list of sentences.")
    if not isinstance(hypothesis, str):
        raise CmpwbError("The hypothesis must be a sentence.")
    if not 0 < time_limit <= MAX_TIME_LIMIT:
        raise CmpwbError(f"The time limit must be above 0 and at most {MAX_TIME_LIMIT} seconds.")
    too_many = CmpwbError(f"There are more than {MAX_PREMISES} premises. Give fewer.")
    too_long = CmpwbError(f"A sentence is longer than {MAX_STATEMENT_CHARS} characters. Split it.")
    if len(listed) > MAX_PREMISES:
        raise too_many
    if any(len(text) > MAX_PREMISES * MAX_STATEMENT_CHARS for text in (*listed, hypothesis)):
        raise too_long
    given, asked = [s for text in listed for s in _sentences(text)], _sentences(hypothesis)
    if len(given) > MAX_PREMISES:
        raise too_many
    if len(asked) != 1:
        raise CmpwbError(f"The hypothesis must be one sentence, and there are {len(asked)}.")
    if any(len(text) > MAX_STATEMENT_CHARS for text in given + asked):
        raise too_long
    return given + asked


def _sentences(text: str) -> list[str]:
    text = " ".join(clean_text(text).split())
    return [span.of(text) for span in split_sentences(text)]
