"""The form of a clause that has no structure: "Ann has five apples", "Every cat is an animal"."""

from cmpwb.language import cues
from cmpwb.reasoning import forms as f
from cmpwb.reasoning import scales
from cmpwb.reasoning.degrees import plain_degree
from cmpwb.reasoning.frames import Frame, Phrase, frame, happening, main_verb
from cmpwb.reasoning.hedges import hedges
from cmpwb.reasoning.structure_forms import Reading
from cmpwb.reasoning.things import Things
from cmpwb.reasoning.words import NOUNS, Run, Words


def verb_of(w: Words, run: Run) -> int | None:
    """If no word is tagged as a verb, it is the first that can be one and follows a noun."""
    verb = main_verb(w, run)
    if verb is None or w.verb(verb) in ("do", "can", "will"):
        guess = main_verb(w, run, [n for n in run if w.tag(n) in (*NOUNS, "PRON")])
        return verb if guess is None else guess
    return verb


def statement(w: Words, clause: Run, shared: Run) -> Reading:
    """A clause with no subject has the `shared` one. Raises `Unread`."""
    things, verb = Things(w), verb_of(w, clause)
    if verb is None:
        raise f.Unread(w.said(clause))
    for node in clause:
        if w.lower[node] in ("than", "as", *cues.COMPARING) or w.parse[node].xpos in ("WP", "WRB"):
            if w.lower[node] not in cues.RELATIVES and not w.amount(
                (node - 1, node, node + 1)[: len(w.all) - node + 1]
            ):
                raise f.Unread(w.parse[node].text)
    there = next((n for n in clause[:2] if w.lower[n] == "there"), None)
    nodes = [n for n in clause if n != there]
    whole = _asked_subject(w, things, clause) if verb == 0 and there is None else ()
    outer = w.lower[clause[0]] == "not"
    denials = [n for n in clause[outer:] if w.lower[n] in cues.PLAIN_NEGATORS]
    if there is None and verb and not whole:
        first = min(n for n in nodes if n == verb or w.is_auxiliary(n))
        before = tuple(n for n in nodes[outer:] if n < first and n not in denials)
        whole = (
            before
            if before and not w.is_preposition(before[0]) and w.tag(before[-1]) != "ADV"
            else ()
        )
    found = frame(w, [n for n in nodes if n not in whole], verb, [whole])
    if there is not None:
        found = Frame(
            "be", tuple(Phrase("subject" if r == "object" else r, run) for r, run in found.phrases)
        )
    subject, time = (
        found.run("subject") or found.run("object") * (found.verb != "be" and not shared) or shared,
        w.tense(clause) or "",
    )
    if not found.run("subject"):
        subject = shared
        found = Frame(found.verb, (Phrase("subject", shared), *found.phrases))
    if not subject or (denials and w.lower[subject[0]] in ("every", "all", "each")):
        raise f.Unread(w.said(clause))
    complement, denied = found.run("object"), len(denials) % 2 == 1

    def of(thing: f.Term) -> f.Formula:
        def happens(other: f.Term) -> f.Formula:
            return happening(
                found.verb, found.arguments(things, {subject: thing, complement: other}), time
            )

        if found.verb == "be" and complement:
            rest = found.without(complement).arguments(things, {subject: thing})
            said = f.all_of(_being(things, complement, thing, time), happening("be", rest, time))
        elif complement:
            said = things.over(complement, happens, denied=denied, existential=True)
        else:
            said = happens(thing)
        return f.Not(said) if denied and there is None else said

    formula = things.over(
        subject, of, existential=there is not None, denied=denied and there is not None
    )
    formula = f.Not(formula) if outer != (denied and there is not None) else formula
    gaps = tuple(hedges(w, clause[-1], clause, subject))
    return Reading(f.Form(formula, gaps), clause, frozenset(clause), subject, tuple(things.facts))


def _asked_subject(w: Words, things: Things, clause: Run) -> Run:
    """The "Ann" of "Is Ann a girl?"."""
    for node in clause[2:]:
        opens = w.tag(node) in ("DET", "ADJ", "ADV", "ADP", "NUM", "PART") and not w.is_possessive(
            node
        )
        if opens and w.tag(node - 1) in (*NOUNS, "PRON") and w.lower[node] != "of":
            return w.all[1:node]
    return clause[1:-1]


def _being(things: Things, run: Run, thing: f.Term, time: f.Time) -> f.Formula:
    """To be a girl, to be red, or to be Ann."""
    w = things.w
    if tuple(map(w.form, run[:2])) in (("one", "of"), ("another", "of")):
        run = run[2:]
    elif w.lower[run[0]] not in ("a", "an") and (
        w.lower[run[0]] == "the" or w.tag(run[-1]) == "PROPN" or any(map(w.is_possessive, run))
    ):
        return f.Same(thing, things.term(run))
    elif things.quantifier(run) or w.tag(run[-1]) == "NUM":
        raise f.Unread(w.said(run))
    word = w.lower[run[-1]]
    if word in w.poles and all(w.lower[n] in cues.BOOSTERS for n in run[:-1]):
        pole = w.poles.get(word) or scales.own_pole(word)
        return plain_degree(
            f.Measure(pole.scale, thing, time=time), pole, "", w.said(run[:-1]).lower()
        )
    kind = things.kind(run, thing)
    return f.Holds(kind.name, kind.terms, time) if isinstance(kind, f.Holds) else kind
