"""What a structure measures: the degree of any one thing, on the figure's side or the ground's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cmpwb.language import cues
from cmpwb.reasoning import forms as f
from cmpwb.reasoning import scales
from cmpwb.reasoning.frames import Frame, Phrase, frame, happening, in_order, opens_phrase
from cmpwb.reasoning.layout import Layout
from cmpwb.reasoning.quantities import counts_things, unit_of
from cmpwb.reasoning.surroundings import setting
from cmpwb.reasoning.things import Things, head, label
from cmpwb.reasoning.words import NOUNS, Run

# It is cold in Oslo where Oslo is cold.
_WEATHER = ("temperature", "wetness", "brightness", "loudness")
_IT = f.Name("it")


@dataclass(frozen=True)
class Side:
    """The thing compared goes where the `slot` is in the `frame`.

    `noun` is the figure, where that is counted ("more books") or is the thing's ("a better lens").
    `kind` is what the thing is said to be ("a better cook").
    """

    things: Things
    scale: str
    frame: Frame
    slot: Run
    time: f.Time = ""
    noun: Run = ()
    counted: bool = False
    kind: Run = ()

    def within(self, phrase: Phrase) -> "Side":
        """At another time, or in another place."""
        kept = (each for each in self.frame.phrases if each.role != phrase.role)
        return replace(self, frame=Frame(self.frame.verb, (*kept, phrase)))

    def named(self, thing: f.Term) -> f.Term:
        """The thing itself, or its part."""
        return f.Part(self.things.w.plain(self.noun), thing) if self.noun else thing

    def size(self, noun: Run, thing: f.Term) -> f.Count:
        """How many of the noun there are."""
        x = f.Variable("x" if f.Variable("x") != thing else "y")
        arguments = self.frame.arguments(self.things, {self.slot: thing, self.noun: x})
        body = f.all_of(self.things.kind(noun, x), happening(self.frame.verb, arguments, self.time))
        plural = self.things.w.is_plural(noun[self.things.head_end(noun) - 1])
        return f.Count(x, body, self.scale != "number" and not plural)

    def degree(self, thing: f.Term) -> f.Degree:
        if self.counted:
            return self.size(self.noun, thing)
        verb, arguments = self._event(thing)
        if verb:
            return f.Measure(self.scale, f.Event(verb, arguments))
        subject, others = self._placed(_term(arguments, "subject") or f.Unsaid(), arguments)
        time = "" if _term(others, "time") else self.time
        respects = (*others, *self.things.skill(self.scale, self.kind))
        return f.Measure(self.scale, _bearer(self.scale, subject), respects, time)

    def granted(self, thing: f.Term) -> f.Formula:
        """Who runs faster runs, who has a better lens has one, and a better cook is a cook."""
        if self.counted or isinstance(thing, f.Unsaid):
            return f.TRUE
        if self.noun and (self.frame.verb, self.frame.run("subject")) == ("have", self.slot):
            x = f.Variable("part")
            having = [f.Argument("subject", thing), f.Argument("object", x)]
            return f.Some(x, self.things.kind(self.noun, x), happening("have", having, self.time))
        verb, arguments = self._event(thing)
        acting = happening(verb, arguments, "") if verb else f.TRUE
        return f.all_of(self.things.kind(self.kind, thing), acting)

    def _event(self, thing: f.Term) -> tuple[str, tuple[f.Argument, ...]]:
        """The verb, if it says more than the scale does, and its arguments."""
        verb, subject = self.frame.verb, self.frame.run("subject")
        if self.scale == "wealth" and verb in ("earn", "make"):
            verb = "earn"
        elif verb in ("be", "have") or (verb in cues.MEASURING and scales.is_physical(self.scale)):
            verb = ""
        known = {self.slot: thing}
        arguments = [*self.frame.arguments(self.things, known)]
        if self.noun and (not verb or self.slot == subject):
            part = self.named(known.get(subject) or self.things.term(subject))
            arguments = [
                *self.frame.without(self.noun).arguments(self.things, known | {subject: part})
            ]
            verb, arguments = "", arguments + [f.Argument(verb)] * (verb not in ("", *cues.HAVING))
        if verb == "pay" and (bought := _term(arguments, "for")):
            rest = (each for each in arguments if each.role not in ("subject", "for"))
            verb, arguments = "", [f.Argument("subject", bought), *rest]
        if self.scale == "distance":
            arguments = [replace(a, role="from") if a.role == "to" else a for a in arguments]
        return verb, in_order(arguments)

    def _placed(
        self, subject: f.Term, arguments: tuple[f.Argument, ...]
    ) -> tuple[f.Term, tuple[f.Argument, ...]]:
        """Fares that are lower in Porto are the fares of Porto."""
        weather = subject == _IT and self.scale in _WEATHER
        place = _term(arguments, "in", "at") or (_term(arguments, "time") if weather else None)
        acts = any(each.term is None for each in arguments)
        if not weather and (acts or not head(subject) or self.scale in scales.SKILLS):
            place = None
        rest = tuple(a for a in arguments if a.role != "subject" and (not place or a.term != place))
        return (subject if not place else place if weather else f.Part(label(subject), place)), rest


def figure_side(at: Layout) -> Side:
    w, figure, counterpart = at.w, at.figure, at.counterpart
    modified, operator = at.modifies_figure(), at.is_operator()
    noun = w.noun(figure[: at.things.head_end(figure)][-1:])
    amount = operator or at.s.type == "measurement_implicit"
    counted = bool(figure) and amount and not scales.is_named_by(at.pole.scale, noun)
    nodes, verb = setting(at)
    acts = verb is not None and w.verb(verb) != "be"
    if operator and at.pole.scale == "number" and not modified and not counterpart and acts:
        # Where the women ate more, it is not women that are counted.
        at.pole = at.pole._replace(scale="amount")
    counted = counted and (modified or (operator and at.pole.scale == "number"))
    nodes -= {figure[0] - 1} if modified else set()
    if counted:
        cut = next((n for n, node in enumerate(figure) if n and opens_phrase(w, node)), len(figure))
        figure, nodes = figure[:cut], {*nodes, *figure[cut:]}
    if counted and counterpart and unit_of(noun) and not counts_things(noun):
        # To drive more miles is to drive farther.
        figure, counterpart, counted, modified = counterpart, (), False, False
    elif amount and at.unit and not counted and acts:
        nodes |= {*figure} if counterpart else set()
        figure, counterpart, counted = at.unit, counterpart or figure, True
    found = frame(w, nodes, verb, [figure, counterpart])
    nouns = [run for role, run in found.phrases if role in ("subject", "object") and run != figure]
    subject = found.run("subject") if found.run("subject") in nouns else ()
    owned, linking = counterpart in nouns, found.verb in ("", "be")

    def side(frame: Frame, slot: Run, noun: Run = (), kind: Run = ()) -> Side:
        return Side(at.things, at.pole.scale, frame, slot, at.tense(), noun, counted, kind)

    if counted:
        at.count()
        if linking and owned:
            return side(Frame("have", found.with_subject(counterpart).phrases), counterpart, figure)
        if linking:
            return side(found.with_subject(figure), counterpart, figure)
        return side(found, counterpart or subject, figure)
    opening = at.start - 1 - (w.form(at.start - 1) in cues.ARTICLES)
    inner = w.is_preposition(opening) and w.form(opening) not in ("of", "among", "at")
    seen = at.argument("domain") == "phrase_value" and found.verb not in ("be", *cues.HAVING)
    if modified and not at.ground and (inner or seen):
        # "Far from the nearest shop" ranks shops, and not those who are far from them.
        at.taken -= {*counterpart, *nodes}
        return side(Frame("", ()).with_subject(figure), figure)
    if modified and subject and found.verb == "be" and not counterpart:
        return side(found.without(figure), subject, kind=figure)
    if modified and subject:
        return side(found, counterpart or subject, figure)
    if owned and figure and (linking or found.verb == "have"):
        own = figure[w.tag(figure[0]) in ("DET", "PRON") and len(figure) > 1 :]
        return side(found.without(figure).with_subject(counterpart), counterpart, own)
    matched = counterpart and (at.ground or not owned) and at.s.type != "change"
    slot = counterpart if matched else figure
    if not linking and found.verb != "have":
        return side(found if slot or subject else found.with_subject(()), slot)
    kind = next((run for run in nouns if run[0] > at.start), ())
    at.taken -= {node for run in nouns if run != kind for node in run if w.tag(node) in NOUNS}
    return side(found.without(*nouns).with_subject(figure), slot, kind=kind)


def _term(arguments: Sequence[f.Argument], *roles: str) -> f.Term | None:
    return next((each.term for each in arguments if each.role in roles), None)


def _bearer(scale: str, thing: f.Term) -> f.Term:
    """The price of the van's price is the van's, and so the length of a battery's life."""
    first, _, last = label(thing).rpartition(" ")
    if not scales.is_named_by(scale, last.removesuffix("s")):
        return thing
    if isinstance(thing, f.Part):
        return f.Part(first, thing.owner) if first else thing.owner
    return f.Name(first) if first else thing
