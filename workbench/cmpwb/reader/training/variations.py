"""Rewriting a training example, so that the reader learns the wording and not the products."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby
from random import Random

from cmpwb.reader.training.examples import Example, Fact, Token, mention_runs
from cmpwb.reader.words import GLUED, LINE, SKIP, SPACE, subject_words, word_forms

_ONSETS = "b br c cl d dr f fl g gr h j k l m n p pr qu r s st t tr v w x z zy".split()
_RHYMES = "a e i o u ar en ex in ix ol on or ia el us an am ra vo ly".split()
_THINGS = frozenset(
    "one car truck vehicle suv van phone device game hotel app laptop product model unit".split()
)
_STOPS = ("😍", "😡", "👍", "", "", "...", ",", "-")


class Variations:
    """Knows which words the examples use mostly as names, and swaps them for one another."""

    def __init__(self, examples: Sequence[Example]) -> None:
        anywhere: Counter[str] = Counter()
        in_names: Counter[str] = Counter()
        self._names: list[list[Token]] = []
        for example in examples:
            own = subject_words(example.subject)
            for token in example.tokens:
                word = token.form.lower()
                anywhere[word] += 1
                in_names[word] += word in own or (
                    token.product > 0 and example.named[token.product]
                )
            self._names += [
                [example.tokens[i] for i in place]
                for product, place in mention_runs(example.tokens)
                if example.named[product] and self._is_proper(example.tokens[place[0]].form)
            ]
        self._names = list({tuple(t.form for t in name): name for name in self._names}.values())
        self._namelike = {
            word
            for word, count in in_names.items()
            if count > 0.6 * anywhere[word] and word.isalpha() and len(word) > 2
        }
        self._pool = sorted(self._namelike)

    @staticmethod
    def _is_proper(form: str) -> bool:
        return form[0].isalpha() and not form.islower()

    def vary(self, example: Example, random: Random) -> Example:
        if example.judged is None and example.subject and (draw := random.random()) < 0.3:
            post = _name_the_subject(example, random)
            example = post if draw < 0.1 else _as_review(post, example)
        if (draw := random.random()) < 0.3:
            example = self._swap_words(example, random)
        elif draw < 0.42:
            example = self._swap_names(example, random)
        tokens = list(example.tokens)
        if (draw := random.random()) < 0.15:
            tokens = [token._replace(form=token.form.lower()) for token in tokens]
        elif draw < 0.165:
            tokens = [token._replace(form=token.form.upper()) for token in tokens]
        if random.random() < 0.12:
            tokens = _type_carelessly(tokens, random)
        if random.random() < (0.2 if example.judged is None else 0.75):
            tokens = _list_names(example, tokens, random)
        return replace(example, tokens=tuple(tokens))

    def _swap_words(self, example: Example, random: Random) -> Example:
        """ "Galaxy S7" becomes "Zorvex S7", in the subject too."""
        swaps: dict[str, str] = {}

        def swap(form: str) -> str:
            word = form.lower()
            if word not in self._namelike:
                return form
            if word not in swaps:
                syllables = range(random.randint(2, 3))
                invented = "".join(
                    random.choice(_ONSETS) + random.choice(_RHYMES) for _ in syllables
                )
                swaps[word] = invented if random.random() < 0.4 else random.choice(self._pool)
            new = swaps[word]
            return new if form.islower() else new.upper() if form.isupper() else new.title()

        subject = example.subject and " ".join(map(swap, word_forms(example.subject)))
        tokens = tuple(token._replace(form=swap(token.form)) for token in example.tokens)
        return replace(example, subject=subject, tokens=tokens)

    def _swap_names(self, example: Example, random: Random) -> Example:
        """A rival's whole name becomes that of a product of any kind."""
        tokens, own = list(example.tokens), subject_words(example.subject)
        swaps: dict[int, list[Token]] = {}
        for product, place in reversed(list(mention_runs(tokens))):
            old = tokens[place[0]]
            related = any(tokens[i].form.lower() in own for i in place)
            if self._names and example.named[product] and self._is_proper(old.form) and not related:
                name = swaps.setdefault(product, random.choice(self._names))
                tokens[place.start : place.stop] = [
                    old._replace(form=new.form, gap=new.gap if n else old.gap, opens=not n)
                    for n, new in enumerate(name)
                ]
        return replace(example, tokens=tuple(tokens))


def skim(example: Example, wanted: Collection[int], random: Random) -> Example:
    """Keep the labelled sentences, those in `wanted` and a few more, as the gate would."""
    if example.judged is not None or random.random() < 0.08:
        return example
    kept = {t.sentence for t in example.tokens if t.product or t.cues or t.aspects}
    kept |= {n + 1 for n in sorted(kept) if random.random() < 0.3}
    kept |= {n for n in range(example.tokens[-1].sentence + 1) if random.random() < 0.06}
    kept |= {n for n in wanted if random.random() < 0.85}
    tokens: list[Token] = []
    for number, sentence in groupby(example.tokens, lambda token: token.sentence):
        if number in kept:
            first, *rest = sentence
            tokens += [first._replace(gap=SKIP) if number and number - 1 not in kept else first]
            tokens += rest
    return replace(example, tokens=tuple(tokens))


def _name_the_subject(example: Example, random: Random) -> Example:
    """Make a review into a post with no subject, where "this car" is "the Accord".

    If nothing in it can stand for the subject, the subject stays unsaid.
    """
    names = word_forms(example.subject or "")[:4]
    own, product = subject_words(example.subject) - {"the", "and", "a", "of"}, len(example.named)
    name = names[random.randrange(2) :][: random.randint(2, 3)] or names
    tokens, rewrite, i = [], random.random() < 0.75, 0
    old = example.tokens
    cued = {token.sentence for token in old if token.cues}
    while i < len(old):
        token, word = old[i], old[i].form.lower()
        following = old[i + 1].form.lower() if i + 1 < len(old) else ""
        opening = not i or old[i - 1].sentence != token.sentence
        this = word == "this" and following in _THINGS and not old[i + 1].product
        bare = word in ("it", "this") and opening and token.sentence in cued
        bare &= following in ("is", "has", "was", "does", "feels", "beats", "blows", "handles")
        if token.product:
            tokens.append(token)
        elif rewrite and (this or bare):
            tokens.append(token._replace(form="The" if opening else "the"))
            named = Token("", SPACE, token.sentence, product)
            tokens += [named._replace(form=form, opens=not n) for n, form in enumerate(name)]
            i += this
        elif word in own:
            goes_on = bool(tokens) and tokens[-1].product == product
            if goes_on or (len(word) > 1 and (word != token.form or word in own & _last(names))):
                token = token._replace(product=product, opens=not goes_on, unsure=False)
            tokens.append(token._replace(unsure=not token.product))
        else:
            tokens.append(token)
        i += 1
    if not any(token.product == product for token in tokens):
        return replace(example, subject=None)
    facts = tuple(Fact(f.first or product, f.second or product, f.relation) for f in example.facts)
    return Example(example.id, None, tuple(tokens), (*example.named, True), facts)


def _as_review(post: Example, review: Example) -> Example:
    """The review again, but calling its subject by name, as the post that was made of it does."""
    named = len(review.named)
    tokens = (t._replace(product=0, opens=False) if t.product == named else t for t in post.tokens)
    return replace(review, tokens=tuple(tokens))


def _last(names: Sequence[str]) -> set[str]:
    return {name.lower() for name in names[-2:]}


def _type_carelessly(tokens: list[Token], random: Random) -> list[Token]:
    """Line breaks and emoji for full stops, lost apostrophes, and stray marks of emphasis."""
    stop, apostrophe = random.choice(_STOPS), random.choice(("`", "´", "’", "", "'"))
    typed: list[Token] = []
    gap = None
    for token in tokens:
        if gap is not None and token.gap != SKIP:
            token = token._replace(gap=gap)
        gap = None
        if token.form == "." and not token.product:
            gap = LINE if not stop else random.choice((GLUED, SPACE, SPACE))
            typed += [token._replace(form=form) for form in word_forms(stop)]
        elif token.form == "t" and not apostrophe and len(typed) > 1 and typed[-1].form == "'":
            typed[-2:] = [typed[-2]._replace(form=typed[-2].form + "t")]
        elif token.form == "'":
            typed.append(token._replace(form=apostrophe or "'", gap=int(random.random() < 0.2)))
        elif token.cues and not token.product and random.random() < 0.08:
            mark = token._replace(form=random.choice("*_"))
            typed += [mark, token._replace(gap=GLUED), mark._replace(gap=GLUED)]
        else:
            typed.append(token)
    return typed


def _list_names(example: Example, tokens: list[Token], random: Random) -> list[Token]:
    """Mark words as a product list would: most names, a part of some, and a common word or two."""
    review = example.judged is None
    for product, place in list(mention_runs(tokens)):
        if example.named[product] and not (review and random.random() < 0.2):
            part = review and len(place) > 1 and random.random() < 0.2
            for i in random.choice((place[:-1], place[1:])) if part else place:
                tokens[i] = tokens[i]._replace(listed=True)
    if review:
        own = subject_words(example.subject) if random.random() < 0.7 else ()
        for i, token in enumerate(tokens):
            common = len(token.form) > 3 and token.form.islower() and not token.product
            if token.form.lower() in own or (common and random.random() < 0.015):
                tokens[i] = token._replace(listed=True)
    return tokens
