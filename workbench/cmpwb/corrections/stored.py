"""A corpus's labels and corrections, by document. A pair's label corrects its claims too."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cmpwb.corrections.correction import Correction
from cmpwb.language.entities import EntityList
from cmpwb.pairs.winners import pair_claim
from cmpwb_store.corrections import current_corrections, names_winners
from cmpwb_store.database import Store
from cmpwb_store.records import Corpus, Mention, Pair, Sentence, Side, Span, key_spans
from cmpwb_store.reviews import documents_of, sentences_in_twins
from cmpwb_store.sentences import batches, load_sentences, sentence_gist, sentence_numbers


def corpus_corrections(
    store: Store, corpus: Corpus, numbers: Sequence[int], *, gold: bool, shared: bool = False
) -> dict[int, list[Correction]]:
    """By document: with `gold` the labels of its pairs, then its corrections, oldest first.

    A `shared` correction also holds for the same sentence in a copy or a version of its review.
    """
    rows = current_corrections(store, corpus)
    labelled = sentence_numbers(store, corpus, "labelled") if gold else []
    known = EntityList(corpus.entities or {} if rows or labelled else {})
    found = defaultdict(list)
    replaced = {f"{number}:{key}" for _, number, key, *_ in rows}
    for document, correction in _file_labels(store, corpus, labelled, known):
        if correction.pair_id not in replaced:
            found[document].append(correction)
    sentences = {s.number: s for s in load_sentences(store, sorted({row[1] for row in rows}))}
    twins = sentences_in_twins(store, corpus, {row[0] for row in rows if shared})
    for document, number, key, label, winner, about, now in rows:
        sentence = sentences[number]
        if about:
            # Its offsets are stored from the start of the sentence.
            whole = Span(0, len(sentence.text))
            correction = Correction(whole, about, now).moved_to(_whole(sentence))
        else:
            correction = _of_pair(*_keyed(sentence, key, label, winner), f"{number}:{key}", known)
        found[document].append(correction)
        for twin, span in twins.get(document, {}).get(sentence_gist(sentence.text), ()):
            if twin != document:
                found[twin].append(correction.moved_to(span))
    return {number: found[number] for number in numbers if number in found}


def _whole(sentence: Sentence) -> Span:
    return Span(sentence.start, sentence.start + len(sentence.text))


def _of_pair(sentence: Sentence, pair: Pair, name: str, known: EntityList) -> Correction:
    about = pair_claim(sentence, pair, pair, known.subject(sentence.subject or ""))
    return Correction(_whole(sentence), about, about if pair.label else None, name)


def _file_labels(
    store: Store, corpus: Corpus, numbers: Sequence[int], known: EntityList
) -> Iterator[tuple[int, Correction]]:
    owners = documents_of(store, numbers)
    settled = bool(numbers) and names_winners(store, corpus)
    for batch in batches(store, numbers):
        for sentence in batch:
            for pair in sentence.pairs:
                if pair.label is not None and (settled or not pair.label):
                    name = sentence.pair_id(pair)
                    yield owners[sentence.number], _of_pair(sentence, pair, name, known)


def _keyed(sentence: Sentence, key: str, label: int, winner: Side | None) -> tuple[Sentence, Pair]:
    for pair in sentence.pairs:
        if sentence.pair_key(pair) == key:
            return sentence, pair
    # Today's list makes no such pair, but the reader may still find a claim in these words.
    mentions = (Mention(span, None if span else sentence.subject) for span in key_spans(key))
    return replace(sentence, mentions=tuple(mentions)), Pair(0, 1, label, winner)
