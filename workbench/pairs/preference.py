"""Which end of a scale people want in a product, and the wordings that say who is ahead."""

import re

from workbench.language.lexicon import base_form, polarity


def _table(**groups: str) -> dict[str, int]:
    signs = {"up": 1, "down": -1, "neither": 0}
    return {word: signs[name] for name, words in groups.items() for word in words.split()}


# General polarity lexicons call "cheap" bad and "fast" nothing; buyers disagree.
_QUALITIES = _table(
    up="""good well superior fast quick speedy snappy cheap affordable inexpensive light
    lightweight thin slim compact portable quiet silent sharp crisp clear clean bright vivid rich
    smooth easy simple sturdy solid strong tough durable robust reliable stable steady accurate
    precise responsive efficient powerful capable versatile flexible convenient comfortable comfy
    intuitive friendly safe secure modern advanced natural detailed consistent roomy spacious nice
    sleek healthy tasty mature readable scalable productive popular economical usable ergonomic
    preferable punchy full tight balanced new fresh""",
    down="""bad badly poor inferior slow sluggish laggy expensive pricey pricy costly dear heavy
    bulky chunky thick clunky noisy grainy blurry blurred fuzzy dim dull muddy tinny harsh weak
    flimsy fragile buggy glitchy hard difficult tricky complex complicated confusing cumbersome
    awkward fiddly clumsy verbose bloated ugly hungry thirsty prone vulnerable limited cramped hot
    rough shaky choppy plasticky overpriced outdated dated muffled boomy""",
    neither="different similar tall old young early late likely warm cold dark close near loud soft",
)
# These are good or bad only by what they measure: a higher price, a higher resolution.
_AMOUNTS = _table(
    up="more much many high great big large long wide deep broad often frequently far steep",
    down="less few little low small short narrow tiny shallow",
)
_UNWELCOME = frozenset(
    """price cost costs money dollar fee tax charge weight weigh bulk noise grain hiss lag latency
    delay wait take blur distortion aberration glare flare heat overheat drain die consumption
    consume problem issue bug error fault flaw defect failure fail crash freeze dropout drop
    glitch complaint trouble hassle effort risk overhead maintenance ad ads clutter break leak
    stutter hunt struggle hurt pinch wear scratch rattle miss pay spend calorie fat
    sugar""".split()
)
_HASTE = frozenset(("fast", "quick", "quickly", "soon", "easy", "easily", "early"))
_SIZES = frozenset(("big", "large", "small", "tiny"))


def is_amount(word: str) -> bool:
    return word in _AMOUNTS or base_form(word) in _AMOUNTS


def welcome(quality: str, measured: list[str], *, whole: bool = False) -> int:
    """1 if more of the quality is wanted, -1 if less, 0 if there is no telling.

    `measured` are the lemmas that it is said of; `whole` says that it is the product itself.
    """
    base = quality if quality in _AMOUNTS or quality in _QUALITIES else base_form(quality)
    unwelcome = any(lemma in _UNWELCOME or polarity(lemma) <= -0.3 for lemma in measured)
    if base in _AMOUNTS and quality != "great":
        if whole and not measured:
            return int(base in _SIZES and _AMOUNTS[base] < 0)
        return _AMOUNTS[base] * (-1 if unwelcome else 1)
    if base in _HASTE and any(lemma in _WEARS_OUT for lemma in measured):
        return -1
    for form in (base, base.removesuffix("ly")):
        if form in _QUALITIES:
            return _QUALITIES[form]
    return (polarity(base) > 0.1) - (polarity(base) < -0.1)


_WEARS_OUT = frozenset(["drain", "die", "break", "wear", "overheat", "scratch", "fail", "fade", "crack", "heat", "deplete"])

# Each is matched in the lemmas before a mention, and says how the other one stands to it.
_AHEAD = r"""beat|outperform|out(?:class|do|shine|sell|last|run|pace|strip|score|match|gun|rank|shoot
    |resolve|play)\w*|surpass|exceed|trounce|trump|crush|destroy|demolish|smoke|thrash|annihilate
    |defeat|eclipse|dominate|overtake|obliterate|embarrass|blow\ away|edge\ (?:out|past)
    |(?:win|triumph|prevail)(?:\ \w+){0,3}\ (?:over|against)|ahead\ of|superior\ to
    |(?:circle|ring)s?\ (?:a)?round|wipe\ the\ floor\ with|(?:league|cut|class|notch|shoulder)s?\ above
    |(?:upgrade|improve(?:ment)?|(?:step|leap)\ (?:up|forward))(?:\ \w+){0,3}?\ (?:over|from|on|upon)
    |(?:advantage|edge|lead|benefit)s?(?:\ \w+){0,3}?\ over"""
_BEHIND = r"""(?:lose|lost)(?:\ \w+){0,4}?\ (?:to|against)|(?:lag|fall|be|trail|way|far|well|step|mile|year)s?\ behind
    |trail|inferior\ to|(?:fall|come\ up)(?:\ \w+)?\ short\ of|no\ match\ for|pale(?:\ \w+){0,2}\ (?:to|beside|with|against)
    |(?:downgrade|regression|step\ (?:down|back\w*))(?:\ \w+){0,2}?\ (?:from|over|after)"""
# These say "level with", so they are a defeat only when denied.
_LEVEL = r"""(?:compete|compare|keep\ up|keep\ pace)\ (?:with|to)|candle\ to|touch|match|rival|equal
    |(?:come|be|even)\ close\ to|(?:measure|live|stack)\ up\ (?:to|against)|on\ (?:a\ )?par\ with"""
_CHOSEN = (
    r"prefer\w*|choose|pick|take|recommend|favou?r|like|love|buy|use|go|opt|select|want|get|keep"
)

WORDINGS = tuple(
    (name, re.compile(rf"(?<!\S)(?:{pattern})(?!\S)", re.X))
    for name, pattern in (("ahead", _AHEAD), ("behind", _BEHIND), ("level", _LEVEL))
)
CHOOSING = re.compile(_CHOSEN)
# Verbs whose object sits inside the idiom: "blows it away", "puts it to shame".
SPLIT_WORDINGS = {
    "blow": ("away", "out"),
    "put": ("shame",),
    "leave": ("dust", "behind", "standing"),
    "knock": ("out",),
    "edge": ("out",),
    "eat": ("alive", "breakfast", "lunch"),
}
