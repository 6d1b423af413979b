"""Networks of the bundled kinds for build_format_fixtures.py. They read badly, and are small."""

from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import torch
from transformers import BertConfig, BertModel, BertTokenizer, DebertaV2Config
from transformers import DebertaV2ForSequenceClassification as Inferring

from cmpwb.language.encoder.encoder import Pieces
from cmpwb.language.encoder.fitting import fit_adapter
from cmpwb.models.files import find_model
from cmpwb.models.model import load_model, model_bytes
from cmpwb.pipeline.samples import written_reviews
from cmpwb.reader.training.examples import review_example
from cmpwb.reader.training.exporting import referee_files
from cmpwb.reader.training.refereeing import Referee, lessons
from cmpwb.structures.model import bundled_structure_model
from cmpwb.structures.tagger import Tagger
from cmpwb.training.reader_model import reader_model_bytes
from cmpwb_store.database import open_store


@cache
def _tokenizer() -> BertTokenizer:
    words = Counter(w for r in written_reviews() for w in r.text.lower().split() if w.isalpha())
    letters = "abcdefghijklmnopqrstuvwxyz0123456789.,'"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    pieces += (word for word, _ in words.most_common(600))
    return BertTokenizer({piece: n for n, piece in enumerate(dict.fromkeys(pieces))})


def _sizes(layers: int) -> dict[str, int]:
    sizes = {"hidden_size": 64, "intermediate_size": 32, "num_attention_heads": 2}
    return sizes | {"vocab_size": len(_tokenizer()), "num_hidden_layers": layers}


def save_encoder(folder: Path) -> None:
    """A random one, for `train --encoder`."""
    torch.manual_seed(0)
    BertModel(BertConfig(**_sizes(1))).save_pretrained(folder)
    _tokenizer().save_pretrained(folder)


def with_referee(path: Path, name: str) -> bytes:
    """The stored reader of this name with a referee, as adapting the bundled one gives."""
    with open_store(path) as store:
        reader = find_model(store, name)
    torch.manual_seed(0)
    labels = dict(enumerate(("contradiction", "entailment", "neutral")))
    config = DebertaV2Config(relative_attention=True, pooler_hidden_size=64, **_sizes(4))
    config.id2label, config.label2id = labels, {label: n for n, label in labels.items()}
    referee = Referee(Inferring(config), list(range(len(_tokenizer()))))
    definition, random = _tokenizer().backend_tokenizer.to_str(), Random(0)
    pieces, examples = Pieces(definition), map(review_example, written_reviews())
    taught = [lesson for example in examples for lesson in lessons(example, pieces, random)]
    with TemporaryDirectory() as folder:
        fit_adapter(referee, taught, (3e-3, 0), Path(folder) / "referee", lambda *_: None)
    files = reader.reader_files() | referee_files(referee, definition)
    return reader_model_bytes(files, reader.reviews_seen(), reader.card)


def with_tagger(path: Path, name: str) -> bytes:
    """The stored structure model of this name, with a cut-down copy of the bundled tagger."""
    with open_store(path) as store:
        model = load_model(store, name)
    weights = {n: np.array(w) for n, w in bundled_structure_model().tagger.weights.items()}
    for part, array in weights.items():
        if part.endswith((".down", ".up")):
            (array if part.endswith(".up") else array.T)[2:] = 0
    return model_bytes(model.card, None, replace(model.structures, tagger=Tagger(weights)), ())
