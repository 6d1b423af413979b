"""Why, in three depths: running the models again to explain a pair or a claim."""

from dataclasses import replace

from cmpwb.corpora.browsing import Subject, claim_sentence, find_subject, with_parse
from cmpwb.explanations.causes import Cause, Tally, by_hiding, from_fragments, seen
from cmpwb.explanations.claim_reasons import claim_words, explain_claim
from cmpwb.explanations.explanation import Explanation
from cmpwb.explanations.fragments import classifier_of, pair_fragments
from cmpwb.explanations.leaving_out import claim_without, pair_without
from cmpwb.explanations.pair_reasons import ReaderPart, pair_reasons, reader_part, word_shares
from cmpwb.explanations.parts import Fragments, Share
from cmpwb.explanations.summary import summary
from cmpwb.explanations.wording import PairWords, answer_words, side_names, side_spans
from cmpwb.language.doc import Doc, ScoredPair, by_sentence, record_of
from cmpwb.language.entities import Entities, EntityList
from cmpwb.language.tokens import fit_parse
from cmpwb.models.model import Model
from cmpwb.pairs.layout import Case, cases
from cmpwb.pairs.views import Viewer
from cmpwb.pipeline.claims import model_claims
from cmpwb.pipeline.ingest import typed_records
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb_store.claims import Claim, is_claim_id
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Pair, Parse, Record, Sentence
from cmpwb_store.reviews import corpus_of, load_documents
from cmpwb_store.sentences import get_pair

NOT_FOR_IDS = "--subject and --claim are for typed text. An id says which it is."


def is_id(wanted: str) -> bool:
    return " " not in wanted.strip()


def typed_doc(text: str, subject: str | None, entities: Entities | None, model: Model) -> Doc:
    records = [replace(record, subject=subject) for record in typed_records([text])]
    return Pipeline(model.file, entities).docs(records)[0]


def stored_subject(store: Store, name: str, model: Model) -> Subject:
    """A pair or a claim, by its id."""
    if is_claim_id(name):
        return find_subject(store, name, model.file)
    return Subject(*get_pair(store, name))


def explain_subject(store: Store, subject: Subject, model: Model) -> Explanation:
    """Of a pair, or a stored claim. A claim that the user added is explained as its pair."""
    sentence, pair, _, claim = subject
    assert pair
    model.file.check_kind(sentence)
    explanation = explain_pair(sentence, with_parse(store, subject, model.parser), pair, model)
    explanation = replace(explanation, id=subject.id)
    if claim is None:
        return explanation
    number, read = claim.review.number, claim.as_read
    corpus = get_corpus(store, corpus_of(store, number) or "")
    made = model_claims(store, corpus, model.file.for_claims, [number])
    if read not in [each.as_read for each in made]:
        return explanation
    review = load_documents(store, [number])[number]
    why = _of_claim(explanation, review, corpus.entities, read)
    if why.of_pair and claim.labelled:
        label = "the claim does not hold" if claim.rejected else claim_words(claim)
        return replace(why, label=label, wrong=label != why.answer)
    return why


def _explain_typed_claim(
    doc: Doc, claim: Claim, entities: Entities | None, model: Model
) -> Explanation:
    model.file.check_kind(record_of(doc))
    parsed = list(by_sentence(doc, "parses"))
    whole, parse = next(
        (each for each in reversed(parsed) if each[0].start <= claim.anchor), parsed[0]
    )
    sentence = claim_sentence(whole, claim, Pair(0, 1))
    parse = fit_parse(sentence.text, parse, sentence.spans)
    name = f"@{record_of(doc).id}:{doc.claims.index(claim) + 1}"
    why = replace(explain_pair(sentence, parse, Pair(0, 1), model), id=name)
    return _of_claim(why, record_of(doc), entities, claim)


def explain_doc(
    doc: Doc, which: Claim | ScoredPair | None, entities: Entities | None, model: Model
) -> Explanation:
    """Of one of its claims or pairs; else of its best pair, or with none its likeliest claim."""
    if which is None:
        chosen = best_pair(doc, model)
        if chosen is None and not doc.claims:
            raise no_pair(doc.text)
        which = None if chosen else max(doc.claims, key=lambda claim: claim.probability)
    elif which not in (doc.claims if isinstance(which, Claim) else doc.pairs):
        raise CmpwbError("That is none of this document's claims or pairs. Take one from it.")
    elif isinstance(which, ScoredPair):
        chosen = _pairs(doc, model)[doc.pairs.index(which)][1]
    if isinstance(which, Claim):
        return _explain_typed_claim(doc, which, entities, model)
    assert chosen and chosen.pair and chosen.parse
    return explain_pair(chosen.sentence, chosen.parse, chosen.pair, model)


def numbered_claim(doc: Doc, number: int) -> Claim:
    if not 1 <= number <= len(doc.claims):
        raise CmpwbError(
            f"There is no claim {number}: the text makes {len(doc.claims)}. Try `cmpwb claims`."
        )
    return doc.claims[number - 1]


def best_pair(doc: Doc, model: Model) -> Subject | None:
    found = _pairs(doc, model)
    return max(found, key=lambda entry: entry[0])[1] if found else None


def _pairs(doc: Doc, model: Model) -> list[tuple[float, Subject]]:
    """With their scores, in the order of `doc.pairs`."""
    classifier_of(model)
    model.file.check_kind(record_of(doc))
    return [
        (prediction.score, Subject(sentence, pair, parse))
        for sentence, parse, analysis in by_sentence(doc, "parses", "pairs")
        for pair, prediction in zip(sentence.all_pairs(), analysis.predictions, strict=True)
    ]


def no_pair(text: str) -> CmpwbError:
    return CmpwbError(f"{text!r} has no sentence with two mentions. Name them with --entities.")


def explain_pair(sentence: Sentence, parse: Parse, pair: Pair, model: Model) -> Explanation:
    explained = pair_fragments(sentence, parse, pair, model)
    case = None if sentence.trees else cases(sentence, parse, explained.structures, [pair])[0]
    viewer = case and classifier_of(model).viewer(case)
    tallies = _tallies(explained, viewer, model)
    reader = case and _reader_part(explained, sentence, pair, case, model)
    trees = dict(zip(explained.views, explained.trees, strict=True))
    words = PairWords(viewer, side_names(sentence, pair), trees) if viewer else None
    prediction, classifier = explained.prediction, classifier_of(model)
    classes = classifier.detector.classes
    category = prediction.category
    # With two classes of trees, a score below zero chooses the first.
    turned = len(classes) == 2 and not classifier.relations and prediction.score <= 0
    if category:
        toward, gold = f"class {classes[1] if turned else category}", pair.category
        gold = gold or sentence.category
        labelled, wrong = bool(gold), gold != category
    else:
        toward = "a comparison" if case else "class +1"
        labelled, wrong = pair.label is not None, pair.label != prediction.label
    wordless = [Share(None, prediction.score - explained.bias)]
    why = Explanation(
        id=sentence.pair_id(pair),
        sentence=sentence,
        pair=pair,
        model=model,
        fragments=explained,
        text=sentence.text,
        sides=side_spans(sentence, pair),
        answer=answer_words(sentence, pair, prediction),
        label=answer_words(sentence, pair, pair) if labelled else None,
        wrong=labelled and wrong,
        toward=toward,
        score=prediction.score,
        probability=1 - prediction.probability if turned else prediction.probability,
        bias=explained.bias,
        shares=word_shares(case, tallies, reader) if case else wordless,
        findings=pair_reasons(words, tallies, reader),
        notes=(*(words.unsaid() if words else ()), *filter(None, [explained.direction])),
    )
    return replace(why, summary=summary(why, words, comparison=not category)) if words else why


def _tallies(explained: Fragments, viewer: Viewer | None, model: Model) -> dict[Cause, Tally]:
    classifier = classifier_of(model)
    machine, trees = classifier.detector, explained.trees[: len(classifier.views)]
    views = [seen(*each, viewer) for each in zip(classifier.views, trees, strict=True)]
    if all(part.kernel.explicit for part in machine.parts):
        kernels = [part.kernel.name for part in machine.parts]
        return from_fragments(explained.contributions, views, kernels)
    category, classes = explained.prediction.category, machine.classes
    column = classes.index(category or "") if len(classes) > 2 else 0
    sign = -1 if classifier.relations and len(classes) == 2 and category == classes[0] else 1
    total = sum(each.value for each in explained.contributions if each.part < len(trees))
    tallies = by_hiding(machine, views, column, sign * total)
    return {cause: Tally(sign * tally.value) for cause, tally in tallies.items()}


def _reader_part(
    explained: Fragments, sentence: Sentence, pair: Pair, case: Case, model: Model
) -> ReaderPart | None:
    classifier = classifier_of(model)
    if classifier.term is None:
        return None
    logit = pair_without(model.file.reader.load(), sentence, pair)
    return next(
        reader_part(case, logit, classifier.term, each.value, place)
        for place, each in enumerate(explained.contributions)
        if each.part == len(classifier.views)
    )


def _of_claim(
    why: Explanation, review: Record, entities: Entities | None, claim: Claim
) -> Explanation:
    """`why` is its pair's. That is all there is where the reader never saw both sides at once."""
    listed = review.mentions or (EntityList(entities).find(review.text) if entities else ())
    logit = claim_without(why.model.file.reader.load(), review, list(listed), claim)
    why = replace(why, claim=claim)
    return explain_claim(review.text, claim, logit, why) if logit else why
