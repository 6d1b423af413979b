"""A wrong parse can be read in full too. These checks find the signs of one."""

from cmpwb.language.cues import BEING
from cmpwb.reasoning import forms as f
from cmpwb.reasoning import scales
from cmpwb.reasoning import word_order as order
from cmpwb.reasoning.clauses import ClauseReader
from cmpwb.reasoning.context import asides, is_unlike
from cmpwb.reasoning.phrasing import Phrasing
from cmpwb.reasoning.role_checks import governor_of, nodes_of, unclear_scale
from cmpwb_store.records import Structure

_MANNERS = ("speed", "loudness", "frequency", "brightness")
_CAUSES = ("due to", "because of", "thanks to", "despite")


def is_borne_out(
    reader: ClauseReader, structure: Structure, form: f.Form, node: int, head: int
) -> bool:
    """Whether to trust the reading of the clause at `head`, whose degree phrase is at `node`."""
    p = reader.p
    measures = [each for each in form.formula.walk() if isinstance(each, f.Measure)]
    return (
        all(each.scale for each in measures)
        and not any(respect.role in _CAUSES for each in measures for respect in each.respects)
        and not unclear_scale(p, structure)
        and _subject_fits(p, structure, head)
        and _phrase_fits(p, structure, node, head)
        and _ground_fits(reader, structure, node, head)
        and (structure.type != "superlative" or _superlative_fits(p, structure, node, head))
    )


def _subject_fits(p: Phrasing, structure: Structure, head: int) -> bool:
    if subjects := p.dependents(head, "nsubj"):
        finite = min((*p.dependents(head, "cop"), head))
        named = all(p.tags[n] != "INTJ" for n in subjects) and "?" not in p.lower[-1]
        return named and all(
            n > finite or order.is_subject(p, p.below(n), finite) for n in subjects
        )
    verb, figure = governor_of(p, structure), nodes_of(p, structure.role("figure"))
    if verb < 0:
        return True
    shared = figure and figure[-1] < verb
    return p.tags[verb] in ("VERB", "AUX") and (not shared or order.is_subject(p, figure, verb))


def _phrase_fits(p: Phrasing, structure: Structure, node: int, head: int) -> bool:
    predicate, verb = p.node_at(structure.predicate), governor_of(p, structure)
    bare = order.modified_noun(p, predicate) is None
    # To seem bigger is not an action, and to be more refined is not to be refined more often.
    linked = p.tag(verb) == "VERB" and p.lemma(verb) in BEING and bare
    participle = p.tag(verb) == "AUX" and p.tag(predicate + 1) == "VERB" and node == predicate
    if linked or participle or p.tag(verb) == "ADP":
        return False
    around, inside = order.stretch(p, predicate), p.below(head, asides(p, head))
    # "Probably" and "surprisingly" measure nothing.
    if any(n < predicate and n in p.grades and p.tags[n] == "ADV" for n in around):
        return False
    later = [n for n in inside[:-1] if n > predicate]
    return all(n in inside for n in around if n > predicate) and not any(
        p.lower[n] == "which" or (order.is_break(p, n) and p.lower[n] != ",") for n in later
    )


def _ground_fits(reader: ClauseReader, structure: Structure, node: int, head: int) -> bool:
    p, grade = reader.p, reader.p.grade_at(node)
    if grade is None or grade.ground is None:
        return True
    first, last = p.below(grade.ground)[0], p.below(grade.ground)[-1]
    # "3 series" is a name, and "than the walk to the pool" has one ground.
    coded = p.lower[first].isdigit() and first < last and p.lemma(last) == p.lower[last]
    stray = p.tag(last + 1) == "ADP" and p.tags[last] in ("NOUN", "PROPN")
    believed = p.tags[grade.ground] == "VERB" and p.lemma(grade.ground) in order.REPORTING
    scoped = structure.negated and p.lower[first] in ("some", "most", "many")
    unlike = any(is_unlike(reader, n, grade.ground) for n in p.dependents(head, "nsubj"))
    return not (coded or stray or believed or scoped or unlike)


def _superlative_fits(p: Phrasing, structure: Structure, node: int, head: int) -> bool:
    """Only "X is the best Y", "has the best Y" or "runs the fastest", with one X and adjective."""
    predicate, verb = p.node_at(structure.predicate), governor_of(p, structure)
    noun, grade = order.modified_noun(p, predicate), p.grade_at(node)
    if noun is None and grade and grade.word and p.heads[node] == verb == head:
        # "Runs the fastest" is how one runs, but "gets the best" is what one gets.
        acts = p.lemma(verb) not in (*BEING, "have")
        return acts and scales.poles(grade.word)[0].scale in _MANNERS
    verbs = ("be",) if noun is None else ("be", "have")
    if verb < 0 or p.lemma(verb) not in verbs or (noun is None and node != head):
        return False
    if noun is not None and p.heads[node] != noun and node != noun:
        return False
    several = order.is_one_of_several(p, predicate) and grade and grade.rank
    joined = any(p.dependents(n, "conj") for n in (*p.dependents(head, "nsubj"), node))
    others = noun is not None and set(p.dependents(noun, "amod")) - {node}
    return not (several or joined or others or "among" in p.lower[predicate:])
