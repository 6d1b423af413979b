"""What a structure measures: the degree that any one thing has, on the figure's side or the ground's."""

from dataclasses import dataclass, replace

from cmpwb.language import cues
from cmpwb.reasoning import forms as f
from cmpwb.reasoning import scales
from cmpwb.reasoning.frames import Frame, frame, happening, in_order, opens_phrase
from cmpwb.reasoning.layout import Layout
from cmpwb.reasoning.quantities import counts_things, unit_of
from cmpwb.reasoning.things import Things, head
from cmpwb.reasoning.words import Run

# These only name the scale: to cost more is to have a higher price.
_MEASURING = frozenset("cost weigh last take hold stand measure earn date".split())
# It is cold in Oslo where Oslo is cold.
_WEATHER = ("temperature", "wetness", "brightness", "loudness")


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

    def size(self, noun: Run, thing: f.Term | None = None) -> f.Count:
        """How many of the noun there are."""
        x, w = f.Variable("x" if f.Variable("x") != thing else "y"), self.things.w
        known = {self.noun: x} | ({self.slot: thing} if thing else {})
        arguments = self.frame.arguments(self.things, known)
        body = f.all_of(self.things.kind(noun, x), happening(self.frame.verb, arguments, self.time))
        last = noun[self.things.head_end(noun) - 1]
        return f.Count(x, body, self.scale != "number" and not w.is_plural(last))

    def degree(self, thing: f.Term) -> f.Degree:
        if self.counted:
            return self.size(self.noun, thing)
        verb, arguments = self._event(thing)
        if self.scale == "distance":
            arguments = in_order(
                [replace(a, role="from") if a.role == "to" else a for a in arguments]
            )
        bought = next((each for each in arguments if each.role == "for"), None)
        if verb == "pay" and bought:
            rest = (each for each in arguments if each.role not in ("subject", "for"))
            verb, arguments = "", (f.Argument("subject", bought.term), *rest)
        subject = next((each.term for each in arguments if each.role == "subject"), None)
        others = tuple(each for each in arguments if each.role != "subject")
        time = "" if any(each.role == "time" for each in others) else self.time
        if verb:
            return f.Measure(self.scale, f.Event(verb, arguments))
        respects = (*others, *self.things.skill(self.scale, self.kind))
        return f.Measure(self.scale, _bearer(self.scale, subject or f.Unsaid()), respects, time)

    def granted(self, thing: f.Term) -> f.Formula:
        """Whoever runs faster runs, whoever has a better lens has one, and a better cook is a cook."""
        if self.counted or isinstance(thing, f.Unsaid):
            return f.TRUE
        if self.noun:
            x = f.Variable("part")
            having = [f.Argument("subject", thing), f.Argument("object", x)]
            owned = f.Some(x, self.things.kind(self.noun, x), happening("have", having, self.time))
            return owned if self.frame.verb == "have" and self.slot == self._subject else f.TRUE
        verb, arguments = self._event(thing)
        return f.all_of(
            self.things.kind(self.kind, thing), happening(verb, arguments, "") if verb else f.TRUE
        )

    def named(self, thing: f.Term) -> f.Term:
        """The thing itself, or its part."""
        return f.Part(self.things.w.plain(self.noun), thing) if self.noun else thing

    def rival(self) -> "Side":
        """The side on which the parts themselves are compared."""
        return replace(self, noun=()) if self.noun else self

    @property
    def _subject(self) -> Run:
        return self.frame.run("subject")

    def _event(self, thing: f.Term) -> tuple[str, tuple[f.Argument, ...]]:
        """The verb, if it says more than the scale does, and its arguments."""
        verb, frame = self.frame.verb, self.frame
        idle = verb in ("be", "have") or (verb in _MEASURING and scales.is_physical(self.scale))
        verb = "" if idle else verb
        if self.noun and self.slot == self._subject:
            rest = frame.without(self.noun).arguments(self.things, {self.slot: self.named(thing)})
            how = [f.Argument(verb)] * bool(verb and verb not in cues.HAVING)
            return "", in_order([*rest, *how])
        arguments = frame.arguments(self.things, {self.slot: thing})
        if self.noun and not verb:
            owner = next((each.term for each in arguments if each.role == "subject"), None)
            rest = frame.without(self.noun, self._subject).arguments(
                self.things, {self.slot: thing}
            )
            arguments = (
                f.Argument("subject", self.named(owner) if owner else self.things.term(self.noun)),
                *rest,
            )
        return verb, arguments if verb else self._placed(arguments)

    def _placed(self, arguments: tuple[f.Argument, ...]) -> tuple[f.Argument, ...]:
        """Fares that are lower in Porto are the fares of Porto."""
        subject = next((each.term for each in arguments if each.role == "subject"), None)
        place = next((each for each in arguments if each.role in ("in", "at")), None)
        if subject == f.Name("it") and self.scale in _WEATHER:
            place = place or next((each for each in arguments if each.role == "time"), None)
        if not place or not place.term or not isinstance(subject, f.Name | f.Part):
            return arguments
        noun = subject.noun if isinstance(subject, f.Part) else subject.words
        if subject == f.Name("it") and self.scale in _WEATHER:
            whole = place.term
        elif head(subject) and self.scale not in scales.SKILLS:
            whole = f.Part(noun, place.term)
        else:
            return arguments
        rest = [each for each in arguments if each != place and each.role != "subject"]
        return (f.Argument("subject", whole), *rest)


def figure_side(at: Layout) -> tuple[Side, Run]:
    """What a structure measures, and the phrase for the thing of which it is measured."""
    w, figure, counterpart, scale = at.w, at.figure, at.counterpart, at.pole.scale
    modified, changed = at.modifies_figure(), at.s.type == "change"
    noun = w.noun(figure[: at.things.head_end(figure)][-1:])
    amount = at.is_operator() or at.s.type == "measurement_implicit"
    counted = bool(figure) and amount and not scales.is_named_by(scale, noun)
    counted = counted and (modified or (at.is_operator() and scale == "number"))
    nodes, verb = at.rest()
    if counted:
        cut = next((n for n, node in enumerate(figure) if n and opens_phrase(w, node)), len(figure))
        figure, nodes = figure[:cut], {*nodes, *figure[cut:]}
    nodes -= {figure[0] - 1} if modified else set()
    if counted and counterpart and unit_of(noun) and not counts_things(noun):
        # To drive more miles is to drive farther.
        figure, counterpart, counted, modified = counterpart, (), False, False
    elif amount and at.unit and not counted and verb is not None and w.verb(verb) != "be":
        figure, counterpart, counted = at.unit, counterpart or figure, True
        nodes, scale = {*nodes, *at.figure} - {*counterpart}, "number"
    found = frame(w, nodes, verb, [figure, counterpart])
    subject, linking = found.run("subject"), found.verb in ("", "be")
    subject = () if subject == figure else subject
    owned = bool(counterpart) and dict((run, role) for role, run in found.phrases)[counterpart] in (
        "subject",
        "object",
    )

    def side(frame: Frame, slot: Run, noun: Run = (), kind: Run = ()) -> tuple[Side, Run]:
        return Side(at.things, scale, frame, slot, at.tense(), noun, counted, kind), slot

    if counted:
        return side(
            found.with_subject(figure) if linking else found,
            counterpart or (() if linking else subject),
            figure,
        )
    if changed:
        return side(found.without(counterpart * owned).with_subject(figure), figure)
    if modified and subject and found.verb == "be" and not counterpart:
        return side(found.without(figure), subject, kind=figure)
    if modified and subject:
        return side(found, counterpart or subject, figure)
    if owned and (linking or found.verb == "have"):
        return side(found.without(figure).with_subject(counterpart), counterpart, figure)
    slot = counterpart if counterpart and (at.ground or not owned) else figure
    if not linking and found.verb != "have":
        return side(found, slot)
    nouns = [run for role, run in found.phrases if role in ("subject", "object") and run != figure]
    kind = next((run for run in nouns if run[0] > at.start), ())
    return side(found.without(*nouns).with_subject(figure), slot, kind=kind)


def _bearer(scale: str, thing: f.Term) -> f.Term:
    """The price of the van's price is the van's, and so the length of a battery's life."""
    words = (
        thing.noun
        if isinstance(thing, f.Part)
        else thing.words
        if isinstance(thing, f.Name)
        else ""
    )
    first, _, last = words.rpartition(" ")
    if not scales.is_named_by(scale, last.removesuffix("s")):
        return thing
    if isinstance(thing, f.Part):
        return f.Part(first, thing.owner) if first else thing.owner
    return f.Name(first) if first else thing
