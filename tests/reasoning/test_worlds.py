"""Whatever is concluded from true sentences about a random world is true in that world."""

import operator
import random
from collections import Counter
from fractions import Fraction

import cmpwb

BOYS, GIRLS = ("Bo", "Cy", "Omar"), ("Ann", "Mei")
UNITS = {"height": " inches", "speed": " mph", "books": ""}
BOUNDS = {
    "": operator.eq,
    "exactly ": operator.eq,
    "at least ": operator.ge,
    "at most ": operator.le,
    "more than ": operator.gt,
    "less than ": operator.lt,
}
# For each scale: its values, how to deny its verb, and its wordings for more, less, as much and an
# amount. Each of the first three has a place for a difference or a factor.
SCALES = {
    "height": (
        (48, 60, 64, 72, 75),
        ("is", "is not"),
        ["is {}taller than"],
        ["is {}shorter than", "is {}less tall than"],
        "is {}as tall as",
        "is {} tall",
    ),
    "speed": (
        (4, 5, 8, 10, 16),
        ("runs", "doesn't run"),
        ["runs {}faster than", "runs {}more quickly than"],
        ["runs {}more slowly than", "runs {}slower than"],
        "runs {}as fast as",
        "runs at {}",
    ),
    "books": (
        (2, 3, 4, 6, 12),
        ("has", "does not have"),
        ["has {}more books than"],
        ["has {}fewer books than"],
        "has {}as many books as",
        "has {} books",
    ),
}


def amount(draw, scale, value):
    if scale == "height":
        options = [f"{value} inches", f"{float(value * Fraction('2.54')):g} cm"]
        return draw.choice(options + [f"{value // 12} feet"] * (value % 12 == 0 and value > 12))
    return f"{value} {draw.choice(['mph', 'miles per hour'])}" if scale == "speed" else str(value)


def statement(draw, world, scale, people):
    """A sentence, and whether it is true."""
    values, (verb, denial), more, less, same, measure = SCALES[scale]
    a, b, c = draw.sample(people, 3)
    of = world[scale]
    wording, sign = draw.choice([(w, 1) for w in more] + [(w, -1) for w in less])

    def beats(x, y):
        return sign * (of[x] - of[y]) > 0

    bound, holds = draw.choice(list(BOUNDS.items()))
    plain, gap = wording.format(""), sign * (of[a] - of[b])
    boys = [boy for boy in BOYS if boy != a]
    value, step = draw.choice([of[a], *values]), draw.choice([abs(gap) or 2, 2, 4])
    between = f"between {value} and {value + step}{UNITS[scale]}"
    options = [
        (f"{a} {plain} {b}", beats(a, b)),
        (f"{a} {plain.replace(verb, denial)} {b}", not beats(a, b)),
        (f"{a} {same.format('')} {b}", of[a] >= of[b]),
        (f"{a} {same.format('').replace(verb, denial)} {b}", of[a] < of[b]),
        (f"{a} {same.format(bound + 'twice ')} {b}", holds(of[a], 2 * of[b])),
        (f"{a} {same.format('half ')} {b}", 2 * of[a] == of[b]),
        (f"{a} {measure.format(bound + amount(draw, scale, value))}", holds(of[a], value)),
        (f"{a} {measure.format(amount(draw, scale, of[a]))}", True),
        (f"{a} {wording.format(amount(draw, scale, step) + ' ')} {b}", gap == step),
        (f"{a} {wording.format(f'at least {amount(draw, scale, step)} ')} {b}", gap >= step),
        (f"{a} {wording.format('25% ')} {b}", 4 * gap == of[b]),
        (f"{a} {plain} {b} and {c}", beats(a, b) and beats(a, c)),
        (f"{a} and {c} {_plural(plain)} {b}", beats(a, b) and beats(c, b)),
        (f"{a} or {c} {plain} {b}", beats(a, b) or beats(c, b)),
        (f"{a} {measure.format(between)}", value <= of[a] <= value + step),
        (f"{a} {plain} every boy", all(beats(a, boy) for boy in boys)),
        (f"{a} {plain} some boy", any(beats(a, boy) for boy in boys)),
        (f"Every boy {plain} {a}", all(beats(boy, a) for boy in boys)),
        (f"Not every boy {plain} {a}", not all(beats(boy, a) for boy in boys)),
        (f"No girl {plain} {a}", not any(beats(girl, a) for girl in GIRLS)),
        (f"{a} is a boy", a in BOYS),
        (f"{a} is a girl", a in GIRLS),
    ]
    if scale == "height":
        taller = sum(of[boy] > of[a] for boy in boys)
        options += [
            (f"{a} is the tallest boy", a in BOYS and all(of[a] > of[boy] for boy in boys)),
            (f"{a} is the second tallest boy", a in BOYS and taller == 1),
            (f"{a} {plain} {amount(draw, scale, value)}", sign * (of[a] - value) > 0),
        ]
    text, truth = draw.choice(options)
    return f"{text}.", truth


def _plural(wording):
    verb, rest = wording.split(" ", 1)
    return f"{ {'is': 'are', 'runs': 'run', 'has': 'have'}[verb] } {rest}"


def outcomes(seed, worlds):
    draw, tally = random.Random(seed), Counter()
    for _ in range(worlds):
        world = {
            scale: {name: draw.choice(row[0]) for name in BOYS + GIRLS}
            for scale, row in SCALES.items()
        }
        scale, people = draw.choice(list(SCALES)), draw.sample(BOYS + GIRLS, 3)
        said = (statement(draw, world, scale, people) for _ in range(60))
        premises = [text for text, truth in said if truth][:5]
        hypothesis, truth = statement(draw, world, scale, people)
        result = cmpwb.entails(premises, hypothesis)
        assert result.reason != "inconsistent", result.because
        assert result.answer != ("no" if truth else "yes"), (premises, hypothesis, result.because)
        tally[result.reason] += 1
    return tally


def test_no_conclusion_is_false():
    tally = outcomes(seed=0, worlds=40)
    assert tally["follows"] > 4 and tally["contradicted"] > 4
    assert tally["not_understood"] + tally["time_limit"] < 3
