"""The meanings of the sentences of one text, each read in the light of those before."""

from collections.abc import Sequence
from typing import NamedTuple

from cmpwb.reasoning import forms as f
from cmpwb.reasoning.agreement import Analysed, adjective_poles, with_agreed_scales
from cmpwb.reasoning.linking import Context, loose_ends, restaged
from cmpwb.reasoning.sentences import sentence
from cmpwb.reasoning.words import Words


class Meaning(NamedTuple):
    """`granted` is what the sentence takes for granted: to speak of every boy, there is a boy.
    `loose_end` is the first of its words that the formula leaves out or keeps only as a label."""

    formula: f.Formula
    granted: f.Formula
    loose_end: f.Gap | None = None


def meanings(sentences: Sequence[Analysed]) -> list[Meaning | f.Gap]:
    """The last sentence is the one that is asked."""
    sentences = with_agreed_scales(sentences)
    context, poles = Context(), adjective_poles(sentences)
    found: list[Meaning | f.Gap] = []
    time: f.Time = ""
    changed: set[f.Measure] = set()
    for number, (text, parse, structures) in enumerate(sentences, 1):
        w, asked = Words(text, parse, poles, time), number == len(sentences)
        time = w.tense(w.all) or ""
        try:
            read = sentence(w, structures, asked=asked)
        except f.Unread as error:
            found.append(error.gap)
            context.topics.append(f.Unsaid())
            continue
        formulas: list[f.Formula] = []
        for clause in read.clauses:
            formula = context.linked(clause, asked=asked)
            if clause.changes and not asked:
                ends = {n for n in formula.walk() if isinstance(n, f.Measure) and not n.time}
                # What was so until now is where this change starts.
                moved = ends & changed if time == "past" else ends
                stage = f"stage {len(context.topics)}" if ends & changed else "past"
                starts = {f.Measure(n.scale, n.of, n.respects, "past") for n in moved}
                formula = restaged(formula, starts, stage)
                formulas = [restaged(each, moved, stage) for each in formulas]
                found = [
                    each._replace(formula=restaged(each.formula, moved, stage))
                    if isinstance(each, Meaning)
                    else each
                    for each in found
                ]
                changed |= ends
            formulas.append(formula)
        whole = read.joined(formulas)
        if any(isinstance(node, f.Unsaid) for node in whole.walk()):
            found.append(f.Gap(text, "it does not say what is compared with what"))
        else:
            found.append(
                Meaning(whole, f.all_of(*read.facts), read.gap or next(loose_ends(whole), None))
            )
    return found
