"""The aspect that a cue implies where no noun names one: "quieter" is about noise."""

import re

from cmpwb_store.claims import OVERALL

_IMPLIED = {
    "price": "cheap expensive pricey pricy costly dear affordable inexpensive cost overpriced "
    "money $",
    "speed": "fast slow quick sluggish snappy speedy laggy responsive",
    "weight": "light heavy lightweight weigh",
    "size": "big small large compact bulky thin thick slim tiny",
    "space": "roomy spacious cramped",
    "noise": "noisy quiet silent",
    "loudness": "loud",
    "sharpness": "sharp crisp blurry",
    "clarity": "clear muddy muffled",
    "brightness": "bright dim",
    "ease of use": "easy simple intuitive difficult complicated confusing friendly convenient",
    "comfort": "comfortable comfy uncomfortable",
    "reliability": "reliable unreliable dependable buggy glitchy stable crash",
    "durability": "durable sturdy flimsy fragile solid tough outlast",
    "power": "powerful weak strong peppy underpowered",
    "smoothness": "smooth rough harsh",
    "handling": "handle handled nimble agile sporty",
    "ride": "ride rode",
    "fuel economy": "thirsty economical",
    "efficiency": "efficient",
    "looks": "look looking pretty ugly stylish attractive beautiful sleek",
    "sound": "sound",
    "taste": "taste tasty",
    "smell": "smell",
    "cleanliness": "clean dirty",
    "safety": "safe secure",
    "accuracy": "accurate precise",
    "enjoyment": "fun enjoyable boring exciting",
    "refinement": "refined luxurious polished",
    "softness": "soft",
}


def _forms(word: str) -> list[str]:
    stem = re.sub("y$", "i", word).removesuffix("e")
    graded = [base + end for base in (stem, stem + stem[-1]) for end in ("er", "est")]
    return [word, f"{word}s", f"{word}es", f"{word}ly", f"{stem}ly", *graded]


_ASPECTS = {
    form: aspect
    for aspect, words in _IMPLIED.items()
    for word in words.split()
    for form in _forms(word)
}


def implied_aspect(cue: str | None) -> str:
    # In "light years ahead" and "a big step up" the adjective measures the lead, not the product.
    words = re.findall(
        r"[a-z]+(?![a-z]| (?:years?|step|up|improve|let|dis|down))|\$", (cue or "").lower()
    )
    return next((_ASPECTS[word] for word in words if word in _ASPECTS), OVERALL)
