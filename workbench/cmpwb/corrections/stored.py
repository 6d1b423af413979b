"""A corpus's labels and corrections, as rulings on its documents' claims."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cmpwb.corrections.correction import Ruling
from cmpwb.language.entities import EntityList
from cmpwb.pairs.winners import pair_claim
from cmpwb_store.corrections import Correction, current_corrections, names_winners
from cmpwb_store.database import Store
from cmpwb_store.records import Corpus, Mention, Pair, Sentence, Span, key_spans
from cmpwb_store.reviews import documents_of, sentences_in_twins
from cmpwb_store.sentences import batches, load_sentences, sentence_gist, sentence_numbers


def rulings(
    store: Store, corpus: Corpus, numbers: Sequence[int], *, gold: bool, shared: bool = False
) -> dict[int, list[Ruling]]:
    """By document: with `gold` the labels of its pairs, then its corrections, oldest first.

    A `shared` correction also holds for the same sentence in a copy or a version of its review.
    """
    corrections = current_corrections(store, corpus)
    labelled = sentence_numbers(store, corpus, "labelled") if gold else []
    known = EntityList(corpus.entities or {} if corrections or labelled else {})
    found = defaultdict(list)
    for document, ruling in _labels(store, corpus, labelled, known, corrections):
        found[document].append(ruling)
    corrected = load_sentences(store, sorted({c.sentence for c in corrections}))
    sentences = {sentence.number: sentence for sentence in corrected}
    twins = sentences_in_twins(store, corpus, {c.document for c in corrections if shared})
    for correction in corrections:
        sentence = sentences[correction.sentence]
        ruling = _ruling(correction, sentence, known)
        found[correction.document].append(ruling)
        for document, span in twins.get(correction.document, {}).get(
            sentence_gist(sentence.text), ()
        ):
            if document != correction.document:
                found[document].append(ruling.moved_to(span))
    return {number: found[number] for number in numbers if number in found}


def _whole(sentence: Sentence) -> Span:
    return Span(sentence.start, sentence.start + len(sentence.text))


def _pair_ruling(sentence: Sentence, pair: Pair, name: str, known: EntityList) -> Ruling:
    about = pair_claim(sentence, pair, pair, known.subject(sentence.subject or ""))
    return Ruling(_whole(sentence), about, about if pair.label else None, name)


def _labels(
    store: Store,
    corpus: Corpus,
    numbers: Sequence[int],
    known: EntityList,
    corrections: Sequence[Correction],
) -> Iterator[tuple[int, Ruling]]:
    owners = documents_of(store, numbers)
    settled = bool(numbers) and names_winners(store, corpus)
    corrected = {correction.pair_id for correction in corrections}
    for batch in batches(store, numbers):
        for sentence in batch:
            for pair in sentence.pairs:
                name = sentence.pair_id(pair)
                if pair.label is not None and (settled or not pair.label) and name not in corrected:
                    yield owners[sentence.number], _pair_ruling(sentence, pair, name, known)


def _ruling(correction: Correction, sentence: Sentence, known: EntityList) -> Ruling:
    if about := correction.about:
        whole = Span(0, len(sentence.text))
        return Ruling(whole, about, correction.now).moved_to(_whole(sentence))
    name = correction.pair_id
    pair = next((pair for pair in sentence.pairs if sentence.pair_id(pair) == name), None)
    if pair is None:
        # Today's list makes no such pair, but the reader may still find a claim in these words.
        mentions = (Mention(s, None if s else sentence.subject) for s in key_spans(correction.key))
        sentence = replace(sentence, mentions=tuple(mentions))
        pair = Pair(0, 1, correction.label, correction.winner)
    return _pair_ruling(sentence, pair, name, known)
