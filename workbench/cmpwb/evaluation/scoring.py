"""Scoring a model against a corpus's gold labels."""

from collections.abc import Callable, Sequence

from cmpwb.evaluation.claim_scores import score_claims
from cmpwb.evaluation.differences import differences_json, find_differences, judge, predict_both
from cmpwb.evaluation.metrics import binary_scores, overall_scores
from cmpwb.language.sentences import fingerprint
from cmpwb.models.model import Model, load_model
from cmpwb.pipeline.claims import model_claims, read_claims
from cmpwb.pipeline.prediction import fill_predictions, stored_predictions
from cmpwb.pipeline.workers import Workers
from cmpwb.reader.threshold import MIN_PROBABILITY
from cmpwb.training.sentence_models import gold_class, structure_examples
from cmpwb_store.claims import Claim
from cmpwb_store.corpora import has_classes, holds_trees
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Corpus, Json, Labels, Pair, Prediction
from cmpwb_store.reviews import document_numbers, load_documents
from cmpwb_store.sentences import sentence_numbers


def evaluate(
    store: Store,
    corpus: Corpus,
    name: str | None,
    against: str | None,
    workers: Workers,
    warn: Callable[[str], None],
) -> Json:
    """One model's scores. Setting another `against` it adds theirs, and needs no labels."""
    model = load_model(store, name)
    if against is None:
        result = _scores(store, corpus, model, workers)
        if not {"pairs", "structures", "claims"} & set(result):
            raise _unscorable(store, corpus, model)
    else:
        other = load_model(store, against)
        models = model.file, other.file
        predict_both(store, corpus, models, workers)
        found = find_differences(store, corpus, models)
        result = _scores(store, corpus, model, workers) | {
            "against": _scores(store, corpus, other, workers),
            "differences": differences_json(found, judge(store, corpus, models)),
        }
    for own in (result, result.get("against", {})):
        if own.get("overlap"):
            warn(
                f"Warning: {'the model' if against is None else own['model']} was trained on "
                f"{own['overlap']:,} of these texts, so the scores flatter it."
            )
    return result


def _unscorable(store: Store, corpus: Corpus, model: Model) -> CmpwbError:
    labelled = sentence_numbers(store, corpus, "labelled")
    if labelled and model.pairs and model.pairs.relations != has_classes(store, corpus):
        kinds = ["labels of comparison", "classes"][:: 1 if model.pairs.relations else -1]
        return CmpwbError(
            f"The pairs of {corpus.name!r} have {kinds[0]}, but the model {model.name!r} "
            f"learned {kinds[1]}. Pass --model with one that was trained on {kinds[0]}."
        )
    return CmpwbError(
        f"The corpus {corpus.name!r} has no gold labels that the model {model.name!r} can be "
        "scored on. Ingest labelled records, or label some in `cmpwb tui`."
    )


def _scores(store: Store, corpus: Corpus, model: Model, workers: Workers) -> Json:
    """Claims, pairs and structures: whatever the corpus has gold for and the model predicts.

    `overlap` counts the scored sentences that what decides their scores was trained on, and
    `structures_overlap` those of the pairs that the structure model was.
    """
    result: Json = {"corpus": corpus.name, "model": model.name, "overlap": 0}
    numbers = sentence_numbers(store, corpus, "all" if holds_trees(store, corpus) else "labelled")
    if model.pairs and numbers and (not model.pairs.relations or has_classes(store, corpus)):
        fill_predictions(store, numbers, model.file, workers)
        result |= _score_pairs(store, numbers, model)
    if model.structures and sentence_numbers(store, corpus, "structured"):
        from cmpwb.evaluation.structure_scores import evaluate_structures

        examples = structure_examples(store, [corpus], model.parser, workers)
        result["structures"] = evaluate_structures(model.structures, examples)
        seen = model.seen((example.text for example in examples), pairs=False)
        result["overlap"] = max(result["overlap"], seen)
    compares = model.card["task"] != "structures" and not model.card.get("relations")
    if compares and document_numbers(store, corpus, labelled=True):
        result["claims"], seen = _score_claims(store, corpus, model, workers)
        result["overlap"] = max(result["overlap"], seen)
    return result


def _score_claims(store: Store, corpus: Corpus, model: Model, workers: Workers) -> tuple[Json, int]:
    """The model's own claims, corrections aside, and how many of the reviews it was trained on."""
    numbers = document_numbers(store, corpus, labelled=True)
    read_claims(store, corpus, model.file, workers, numbers)
    found: dict[int, list[Claim]] = {number: [] for number in numbers}
    for claim in model_claims(store, corpus, model.file, numbers):
        if claim.probability >= MIN_PROBABILITY:
            found[claim.review.number].append(claim)
    reviews = load_documents(store, numbers)
    scores = score_claims((found[n], review.labels or Labels()) for n, review in reviews.items())
    known = set() if model.file.claims_from_pairs else set(model.file.reviews_seen().tolist())
    seen = sum(fingerprint(review.text) in known for review in reviews.values())
    return scores | {"reviews": len(numbers)}, seen


def _score_pairs(store: Store, numbers: Sequence[int], model: Model) -> Json:
    scored: list[tuple[Pair, Prediction]] = []
    texts, categories, sentences = [], [], []
    relations = bool(model.pairs and model.pairs.relations)
    for sentence, analysis in stored_predictions(store, numbers, model.file):
        answers = zip(sentence.all_pairs(), analysis.predictions if analysis else (), strict=True)
        own = [(p, guess) for p, guess in answers if gold_class(p, relations) or sentence.category]
        if own:
            scored += own
            texts.append(sentence.text)
            categories += [pair.category or sentence.category or "" for pair, _ in own]
            sentences.append((any(p.label for p, _ in own), any(g.label for _, g in own)))
    if not scored:
        return {}
    # Structures bear on a pair's score only through the verdict view.
    reads = model.pairs is not None and "verdict" in model.pairs.views
    result: Json = {
        "overlap": model.seen(texts, structures=reads),
        "structures_overlap": model.seen(texts, pairs=False),
    }
    if scored[0][1].category is not None:
        result["pairs"] = overall_scores(categories, [guess.category or "" for _, guess in scored])
    else:
        result["pairs"] = binary_scores([(pair.label, guess.label) for pair, guess in scored])
        result["sentences"] = binary_scores(sentences)
    result["pairs"]["count"] = len(scored)
    if not relations and any(pair.winner for pair, _ in scored):
        known = [(pair, guess) for pair, guess in scored if pair.winner or not pair.label]
        result["winner"] = overall_scores(
            [pair.winner or "none" for pair, _ in known], [g.winner or "none" for _, g in known]
        )
    return result
