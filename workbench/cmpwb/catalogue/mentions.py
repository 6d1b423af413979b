"""Finding the products that a sentence mentions. It needs no parse, so it can see every review."""

import logging
from collections.abc import Iterable, Mapping, Sequence

from cmpwb.catalogue.names import find_names
from cmpwb.language.entities import EntityList, is_model_number, roll_up
from cmpwb.language.references import find_references
from cmpwb.limits import MAX_MENTIONS
from cmpwb_store.records import Mention, Span

_log = logging.getLogger(__name__)


class MentionFinder:
    """Finds listed products, generic references and, with no list, names and model numbers.

    `subjects` are the products under review, which count as listed.
    """

    def __init__(
        self, entities: Mapping[str, Sequence[str]] | None, subjects: Iterable[str] = ()
    ) -> None:
        self._guess = entities is None
        self._warned = False
        listed = EntityList(entities or {})
        self._subjects = {}
        unlisted = []
        for subject in subjects:
            if name := listed.subject(subject):
                self._subjects[subject] = name
            else:
                unlisted.append(subject)
        rolled = roll_up(unlisted)
        self._subjects |= rolled
        self._list = EntityList({**(entities or {}), **dict.fromkeys(rolled.values(), ())})

    def find(self, text: str, subject: str | None = None) -> tuple[Mention, ...]:
        """Mentions in the order of the text, after the implicit subject if there is one."""
        subject = self._subjects.get(subject, subject) if subject else None
        found = self._list.find(text)
        _add(found, find_references(text, subject))
        if self._guess:
            _add(found, [Mention(span, span.of(text)) for span in find_names(text)])
        mentions = _join_brands(text, sorted(found))
        entities = {mention.entity for mention in mentions}
        if subject and subject not in entities and entities - {None}:
            mentions.insert(0, Mention(None, subject))
        if len(mentions) > MAX_MENTIONS and not self._warned:
            self._warned = True
            _log.warning(
                f"A sentence has {len(mentions):,} mentions, past the limit of {MAX_MENTIONS}: "
                f"{text[:40]!r}. In every such sentence only the first {MAX_MENTIONS} make pairs."
            )
        return tuple(mentions[:MAX_MENTIONS])


def _add(mentions: list[Mention], candidates: Sequence[Mention]) -> None:
    if candidates:
        taken = [mention.span for mention in mentions if mention.span]
        mentions += [c for c in candidates if not (c.span and any(map(c.span.overlaps, taken)))]


def _join_brands(text: str, mentions: list[Mention]) -> list[Mention]:
    """ "Nikon D90" is one mention, of the D90, even where the list has the brand as well."""
    joined: list[Mention] = []
    for mention in mentions:
        before = joined[-1] if joined else Mention(None)
        if (
            before.span
            and mention.span
            and before.entity
            and text[before.span.end : mention.span.start] == " "
            and is_model_number(mention.span.of(text))
            and not is_model_number(before.span.of(text))
        ):
            joined[-1] = Mention(Span(before.span.start, mention.span.end), mention.entity)
        else:
            joined.append(mention)
    return joined
