"""The form of a clause that has no structure: "Ann has five apples", "Every cat is an animal"."""

from cmpwb.language import cues
from cmpwb.reasoning import forms as f
from cmpwb.reasoning.degrees import plain_degree
from cmpwb.reasoning.frames import Frame, Phrase, frame, happening, main_verb
from cmpwb.reasoning.hedges import hedges
from cmpwb.reasoning.numerals import is_numeral
from cmpwb.reasoning.quantities import unit_of
from cmpwb.reasoning.structure_forms import Reading
from cmpwb.reasoning.things import Things
from cmpwb.reasoning.words import NOUNS, Run, Words


def statement(w: Words, clause: Run, shared: Run) -> Reading:
    """A clause with no subject has the `shared` one. Raises `Unread`."""
    things, found = Things(w), _frame(w, clause)
    if not found.run("subject"):
        found = found.with_subject(shared)
    subject, complement, time = found.run("subject"), found.run("object"), w.tense(clause) or ""
    there, outer = "there" in map(w.form, clause[:2]), w.lower[clause[0]] == "not"
    denied = sum(w.lower[n] in cues.PLAIN_NEGATORS for n in clause[outer:]) % 2 == 1
    if not subject or (denied and w.lower[subject[0]] in ("every", "all", "each")):
        raise f.Unread(w.said(clause))

    def of(thing: f.Term) -> f.Formula:
        def happens(other: f.Term) -> f.Formula:
            arguments = found.arguments(things, {complement: other, subject: thing})
            return happening(found.verb, arguments, time)

        if found.verb == "be" and complement:
            rest = found.without(complement).arguments(things, {subject: thing})
            said = f.all_of(_being(things, complement, thing, time), happening("be", rest, time))
        else:
            said = things.over(complement, happens, denied=denied, existential=True)
        return f.Not(said) if denied and not there else said

    formula = things.over(subject, of, existential=there, denied=denied and there)
    formula = f.Not(formula) if outer != (denied and there) else formula
    gaps = tuple(hedges(w, clause[-1], clause, subject))
    return Reading(f.Form(formula, gaps), clause, frozenset(clause), subject, tuple(things.facts))


def _frame(w: Words, clause: Run) -> Frame:
    """If no word is tagged as a verb, it is the first that can be one and follows a noun."""
    verb = main_verb(w, clause)
    if verb is None or w.verb(verb) in ("do", "can", "will"):
        verb = main_verb(w, clause, [n for n in clause if w.tag(n) in (*NOUNS, "PRON")])
    if verb is None:
        raise f.Unread(w.said(clause))
    for node in clause:
        compares = w.lower[node] in ("than", "as", *cues.COMPARING, *cues.ORDERING - {"behind"})
        bounds = is_numeral(w.form(node + 1)) and w.form(node - 1) in cues.OPERATORS
        compares = compares and not bounds and w.lower[node] not in ("before", "after")
        if compares or w.parse[node].xpos == "WRB":
            raise f.Unread(w.parse[node].text)
    if "there" in map(w.form, clause[:2]):
        phrases = frame(w, [n for n in clause if w.lower[n] != "there"], verb).phrases
        return Frame("be", tuple(Phrase(r.replace("object", "subject"), run) for r, run in phrases))
    start = min(n for n in clause if n == verb or w.is_auxiliary(n))
    subject = tuple(n for n in clause if n < start and w.lower[n] not in cues.PLAIN_NEGATORS)
    if verb == 0:
        subject = _asked_subject(w, clause)
    elif subject and (w.is_preposition(subject[0]) or w.tag(subject[-1]) == "ADV"):
        subject = ()
    return frame(w, [n for n in clause if n not in subject], verb, [subject])


def _asked_subject(w: Words, clause: Run) -> Run:
    """The "Ann" of "Is Ann a girl?"."""
    for node in clause[2:]:
        opens = w.tag(node) in ("DET", "ADJ", "ADV", "ADP", "NUM") and w.lower[node] != "of"
        if opens and w.tag(node - 1) in (*NOUNS, "PRON"):
            return w.all[1:node]
    return clause[1:-1]


def _being(things: Things, run: Run, thing: f.Term, time: f.Time) -> f.Formula:
    """To be a girl, to be red, or to be Ann."""
    w, first, last = things.w, things.w.lower[run[0]], things.w.lower[run[-1]]
    named = first == "the" or w.tag(run[-1]) == "PROPN" or any(map(w.is_possessive, run))
    if first in ("one", "another") and w.form(run[0] + 1) == "of":
        run = run[2:]
    elif named and first not in ("a", "an"):
        return f.Same(thing, things.term(run))
    elif things.quantifier(run) or w.tag(run[-1]) == "NUM" or unit_of(last):
        raise f.Unread(w.said(run))
    if last in w.poles and all(w.lower[n] in cues.BOOSTERS for n in run[:-1]):
        degree = f.Measure(w.poles[last].scale, thing, time=time)
        return plain_degree(degree, w.poles[last], "", w.said(run[:-1]).lower())
    kind = things.kind(run, thing)
    return f.Holds(kind.name, kind.terms, time) if isinstance(kind, f.Holds) else kind
