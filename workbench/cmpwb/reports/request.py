"""From what a user asks for to a report: checking the request, and choosing the reviews."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from sys import intern

from cmpwb.catalogue.topics import topic_words
from cmpwb.reports.attention import cover
from cmpwb.reports.evidence import Evidence
from cmpwb.reports.filters import check_settled, kept_where, known_column, usable_dates, value_text
from cmpwb.reports.kinds import Kinds
from cmpwb.reports.periods import Period
from cmpwb.reports.report import Report
from cmpwb_store.catalogue import load_edits
from cmpwb_store.claims import Claim, Review
from cmpwb_store.corpora import meta_columns
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Corpus
from cmpwb_store.reviews import counted_documents, document_numbers, load_reviews


def check_request(
    store: Store,
    corpus: Corpus,
    where: Sequence[str],
    by: str | None,
    period: Period | None,
    keep: Sequence[str] = (),
    *,
    only_listed: bool = False,
) -> str | None:
    """Refuse what no report could answer, which needs no claims. Gives the column `by` names."""
    if only_listed and not corpus.entities:
        raise CmpwbError(
            f"--only-listed needs a product list, and the corpus {corpus.name!r} has none. "
            "Give it one with `cmpwb entities set`."
        )
    kept_where(store, corpus, where)
    for name in keep:
        known_column(name, meta_columns(store, corpus))
    if period and not corpus.date_column:
        raise CmpwbError(
            f"--period needs dates, and the corpus {corpus.name!r} has no date column. "
            "Ingest its file again with --date-column."
        )
    if period and corpus.date_column:
        check_settled(corpus, corpus.date_column)
    if by:
        check_settled(corpus, by := known_column(by, meta_columns(store, corpus)))
    return by


def build_report(
    store: Store,
    corpus: Corpus,
    evidence: Evidence,
    *,
    where: Sequence[str] = (),
    by: str | None = None,
    topic: str | None = None,
    period: Period | None = None,
    keep: Sequence[str] = (),
) -> Report:
    by = check_request(store, corpus, where, by, period)
    numbers = document_numbers(store, corpus)
    among = set(evidence.read).intersection(numbers)
    unread, values = len(numbers) - len(among), dict[int, str]()
    if where or by:
        kept = kept_where(store, corpus, where)
        reviews = _reviews(store, numbers)
        values = {r.number: intern(value_text(r, by or "")) for r in reviews if kept(r)}
        among &= values.keys()
    counted = set(counted_documents(store, corpus, among))
    claims = [each for each in evidence.claims if each.review.number in counted]
    kinds, words = Kinds(evidence), topic_words(evidence.claims, load_edits(store, corpus).defined)
    topic = topic and _known_topic(topic, evidence.claims, words)
    words = {name: each for name, each in words.items() if topic in (None, name)}
    reviews = _reviews(store, sorted(counted))
    return Report(
        corpus,
        evidence.model,
        claims,
        len(counted),
        kinds,
        evidence.audit,
        evidence.min_probability,
        where=where,
        topic=topic,
        period=period,
        by=by,
        sizes=Counter(value for number, value in values.items() if number in counted),
        unread=unread,
        keep=[known_column(name, meta_columns(store, corpus)) for name in keep],
        coverage=cover(store, corpus, reviews, words, kinds.of_subject, usable_dates(corpus)),
    )


def _reviews(store: Store, numbers: Sequence[int]) -> Iterator[Review]:
    for start in range(0, len(numbers), 5000):
        yield from load_reviews(store, numbers[start : start + 5000]).values()


def _known_topic(typed: str, claims: Sequence[Claim], added: Iterable[str]) -> str:
    """By its own name, or by an aspect in it."""
    said = [each for each in claims if each.relation != "replaces"]
    wanted = typed.strip().casefold()
    names = dict.fromkeys([*(t for t, _ in Counter(c.topic for c in said).most_common()), *added])
    found = [name for name in names if name.casefold() == wanted]
    if found := found or [claim.topic for claim in said if claim.aspect.casefold() == wanted]:
        return Counter(found).most_common(1)[0][0]
    raise CmpwbError(f"There is no topic {typed!r}. The topics are: {', '.join(names) or 'none'}.")
