"""Which end of a scale people want in a product."""

import re

from cmpwb.language.lexicon import base_form, polarity, word_class


def _signs(*, up: str, down: str, neither: str = "") -> dict[str, int]:
    return {
        word: sign for sign, words in ((1, up), (-1, down), (0, neither)) for word in words.split()
    }


# General polarity lexicons call "cheap" bad and "fast" nothing; buyers disagree.
_QUALITIES = _signs(
    up="""good well superior fast quick speedy snappy cheap affordable inexpensive light
    lightweight thin slim compact portable quiet silent sharp crisp clear clean bright vivid rich
    smooth easy simple sturdy solid strong tough durable robust reliable stable steady accurate
    precise responsive efficient powerful capable versatile flexible convenient comfortable comfy
    intuitive friendly safe secure modern advanced natural detailed consistent roomy spacious nice
    sleek healthy tasty mature readable scalable productive popular economical ergonomic practical
    preferable punchy full balanced new fresh refined polished waterproof rugged concise handy
    soon""",
    down="""bad badly poor inferior slow sluggish laggy expensive pricey pricy costly dear heavy
    bulky chunky thick clunky noisy grainy blurry blurred fuzzy dim dull muddy tinny harsh weak
    flimsy fragile buggy glitchy hard difficult tricky complex complicated confusing cumbersome
    awkward fiddly clumsy verbose bloated ugly hungry thirsty prone vulnerable limited cramped hot
    rough shaky choppy plasticky overpriced outdated dated muffled boomy shrill flaky patchy
    slippery sweaty greedy fussy jittery""",
    neither="""different similar tall old young early late likely warm cold dark close near loud
    soft tight loose""",
)
# These are good or bad only by what they measure: a higher price, a higher resolution.
_AMOUNTS = _signs(
    up="more much many high great big large long wide deep broad often frequently far steep",
    down="less few little low small short narrow tiny shallow",
)
_WEARS_OUT = frozenset(
    """drain die break wear overheat scratch fail fade crack heat deplete rust rot corrode warp peel
    clog stain chip fray tear degrade depreciate spoil snap discharge eat burn guzzle""".split()
)
# What a product uses up or asks of its owner, it is better for needing less of.
_CONSUMES = frozenset("use need require draw drink waste demand suffer cause hog occupy".split())
_UNWELCOME = frozenset(
    """price cost money dollar fee tax weight weigh bulk noise grain hiss lag latency delay wait
    take blur distortion distort aberration glare flare consumption consume problem issue bug error
    fault flaw defect failure crash freeze dropout drop glitch complaint trouble hassle effort risk
    overhead maintenance ad advert clutter leak stutter hunt struggle hurt pinch rattle miss pay
    spend calorie fat sugar static interference bloatware downtime disconnect jam repair
    boilerplate vibration fringing vignetting
    headache fatigue cut skip lock hang fuel electricity""".split()
)
_WANTED = frozenset(
    """feature option setting control mode port slot connector accessory app library plugin tool
    game channel content choice detail resolution pixel megapixel range reach zoom storage memory
    ram capacity room space legroom power torque horsepower bass volume grip traction suction
    support cushioning padding coverage signal speed bandwidth battery life runtime mileage mile
    hour colour color contrast brightness light depth flavour flavor function
    functionality value performance quality update band warmth last hold offer like""".split()
)
_HASTE = frozenset(("fast", "quick", "quickly", "soon", "easy", "easily", "early"))
_SEEMS = frozenset(("feel", "look", "seem", "sound", "build", "plastic"))
_SIZES = frozenset(("big", "large", "small", "tiny"))


def welcome(quality: str, measured: list[str], *, whole: bool = False) -> int:
    """1 if more of the quality is wanted, -1 if less, 0 if there is no telling.

    `measured` are the lemmas that it is said of; `whole` says that it is the product itself.
    """
    base = quality if quality in _AMOUNTS else re.sub("ier$", "y", base_form(quality))
    stems = {stem for lemma in measured for stem in (lemma, lemma.removesuffix("s"))}
    if base in _AMOUNTS and quality != "great":
        if whole:
            # A smaller product is praised; a bigger or longer one may be either.
            return int(base in _SIZES and _AMOUNTS[base] < 0)
        costly = stems & _CONSUMES or any(map(unwelcome, stems))
        mishap = base in ("much", "many") and any(map(_is_mishap, stems))
        return _AMOUNTS[base] * (-1 if costly or mishap else 1)
    if (base in _HASTE and stems & _WEARS_OUT) or (base == "cheap" and stems & _SEEMS):
        return -1
    for form in (base, base.removesuffix("ly")):
        if form in _QUALITIES:
            return _QUALITIES[form]
    value = polarity(base) or 0.5 * (base.endswith("able") and not base.startswith(("un", "in")))
    return (value > 0.1) - (value < -0.1)


def is_neutral(quality: str) -> bool:
    """Whether a quality that `welcome` gave 0 is known to have no better end, and not unknown."""
    return base_form(quality) in _QUALITIES or base_form(quality) in _AMOUNTS


def is_wanted(lemma: str) -> bool:
    lemma = lemma if lemma in _WANTED else lemma.removesuffix("s")
    return lemma in _WANTED or polarity(lemma) > 0.1


def unwelcome(lemma: str) -> bool:
    return lemma in _UNWELCOME or lemma in _WEARS_OUT or polarity(lemma) <= -0.3


def _is_mishap(noun: str) -> bool:
    """The events that reviewers count are mostly ones that they did not want."""
    return polarity(noun) <= 0 and (word_class(noun, "NOUN") or "").endswith("event")
