"""Scoring a model against a corpus's gold labels."""

from collections import Counter
from collections.abc import Hashable, Sequence
from statistics import fmean

from store.claims import MIN_PROBABILITY, Claim
from store.corpora import holds_trees
from store.database import Store
from store.errors import CmpwbError
from store.records import Corpus, Json, Labels, Pair, Prediction
from store.reviews import document_numbers, load_documents
from store.sentences import sentence_numbers
from workbench.pipeline.claims import model_claims, read_claims
from workbench.pipeline.models import Model
from workbench.pipeline.prediction import fill_predictions, stored_predictions
from workbench.pipeline.training import structure_examples
from workbench.pipeline.workers import Workers
from workbench.reader.scoring import score_claims
from workbench.text.sentences import fingerprint


def class_scores(
    gold: Sequence[Hashable], predicted: Sequence[Hashable], target: Hashable = 1
) -> Json:
    """Precision, recall and F1 of one class, from 0 to 1."""
    hits = sum(g == p == target for g, p in zip(gold, predicted, strict=True))
    claimed, support = sum(p == target for p in predicted), sum(g == target for g in gold)
    return {
        "precision": hits / claimed if claimed else 0.0,
        "recall": hits / support if support else 0.0,
        "f1": 2 * hits / (claimed + support) if hits else 0.0,
        "support": support,
    }


def overall_scores(gold: Sequence[str], predicted: Sequence[str]) -> Json:
    """Accuracy, the plain and the weighted mean over classes, and each class."""
    classes = {name: class_scores(gold, predicted, name) for name in sorted(Counter(gold))}
    return {
        **{key: fmean(c[key] for c in classes.values()) for key in ("precision", "recall", "f1")},
        "accuracy": fmean(g == p for g, p in zip(gold, predicted, strict=True)),
        "weighted_f1": sum(c["f1"] * c["support"] for c in classes.values()) / len(gold),
        "classes": classes,
    }


def evaluate(store: Store, corpus: Corpus, model: Model, workers: Workers) -> Json:
    """Claims, pairs and structures: whatever the corpus has gold for and the model predicts.

    `overlap` counts the scored sentences that what decides their scores was trained on, and
    `structures_overlap` those of the pairs that the structure model was.
    """
    result: Json = {"corpus": corpus.name, "model": model.name, "overlap": 0}
    numbers = sentence_numbers(store, corpus, "all" if holds_trees(store, corpus) else "labelled")
    if model.pairs and numbers:
        fill_predictions(store, numbers, model.file, workers)
        result |= _score_pairs(store, numbers, model)
    if model.structures and sentence_numbers(store, corpus, "structured"):
        from workbench.structures.evaluation import evaluate_structures

        examples = structure_examples(store, [corpus], model.parser, workers)
        result["structures"] = evaluate_structures(model.structures, examples)
        seen = model.seen((example.text for example in examples), pairs=False)
        result["overlap"] = max(result["overlap"], seen)
    if model.card["task"] != "structures" and document_numbers(store, corpus, labelled=True):
        result["claims"], seen = _score_claims(store, corpus, model, workers)
        result["overlap"] = max(result["overlap"], seen)
    if not {"pairs", "structures", "claims"} & set(result):
        raise CmpwbError(
            f"The corpus {corpus.name!r} has no gold labels that the model {model.name!r} can be "
            "scored on. Ingest labelled records, or label some in `cmpwb tui`."
        )
    return result


def _score_claims(store: Store, corpus: Corpus, model: Model, workers: Workers) -> tuple[Json, int]:
    """The model's own claims, corrections aside, and how many of the reviews it was trained on."""
    numbers = document_numbers(store, corpus, labelled=True)
    read_claims(store, corpus, model.file, workers, numbers)
    found: dict[int, list[Claim]] = {number: [] for number in numbers}
    for slot in model_claims(store, corpus, model.file, numbers):
        if slot.original.probability >= MIN_PROBABILITY:
            found[slot.review.number].append(slot.original)
    reviews = load_documents(store, numbers)
    scores = score_claims((found[n], review.labels or Labels()) for n, review in reviews.items())
    known = set() if model.file.claims_from_pairs else set(model.file.reviews_seen().tolist())
    seen = sum(fingerprint(review.text) in known for review in reviews.values())
    return scores | {"reviews": len(numbers)}, seen


def _score_pairs(store: Store, numbers: Sequence[int], model: Model) -> Json:
    scored: list[tuple[Pair, Prediction]] = []
    texts, categories, sentences = [], [], []
    for sentence, analysis in stored_predictions(store, numbers, model.file):
        answers = zip(sentence.all_pairs(), analysis.predictions if analysis else (), strict=True)
        own = [
            (pair, guess) for pair, guess in answers if pair.label is not None or sentence.category
        ]
        if own:
            scored += own
            texts.append(sentence.text)
            categories.append(sentence.category or "")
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
        result["pairs"] = _binary([(pair.label, guess.label) for pair, guess in scored])
        result["sentences"] = _binary(sentences)
    result["pairs"]["count"] = len(scored)
    if any(pair.winner for pair, _ in scored):
        known = [(pair, guess) for pair, guess in scored if pair.winner or not pair.label]
        result["winner"] = overall_scores(
            [pair.winner or "none" for pair, _ in known], [g.winner or "none" for _, g in known]
        )
    return result


def _binary(answers: Sequence[tuple[Hashable, Hashable]]) -> Json:
    gold, predicted = zip(*answers, strict=True)
    return class_scores(gold, predicted) | {"accuracy": fmean(g == p for g, p in answers)}
