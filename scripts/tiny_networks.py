"""Networks of the bundled kinds for build_format_fixtures.py. They read badly, and are small."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import cycle
from pathlib import Path

import numpy as np
import torch
from transformers import BertConfig, BertModel, BertTokenizer, DebertaV2Config, DebertaV2Model

from cmpwb.language.encoder.encoder import Pieces
from cmpwb.language.encoder.fitting import fit
from cmpwb.language.encoder.network import Body
from cmpwb.models.model import load_model, model_bytes
from cmpwb.pipeline.samples import written_reviews
from cmpwb.pipeline.workers import Workers
from cmpwb.reader.training.examples import review_example
from cmpwb.reader.training.exporting import reader_files
from cmpwb.reader.training.fitting import fit_network
from cmpwb.reader.training.network import Gate, Network
from cmpwb.reader.words import Vocabulary
from cmpwb.structures import tagger_training
from cmpwb.training.reader_model import reader_model_bytes
from cmpwb.training.sentence_models import structure_examples
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import open_store

_RATES = (3e-3, 3e-3)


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


def _body(layers: int) -> Body:
    torch.manual_seed(0)
    model = DebertaV2Model(DebertaV2Config(relative_attention=True, **_sizes(layers)))
    return Body(model, list(range(len(_tokenizer()))), layers, 8)


def save_encoder(folder: Path) -> None:
    """A random one, for `train --encoder`."""
    torch.manual_seed(0)
    BertModel(BertConfig(**_sizes(1))).save_pretrained(folder)
    _tokenizer().save_pretrained(folder)


def deeper_reader() -> bytes:
    """The file of a reader with two depths, which is what adapting the bundled one gives."""
    definition, examples = _tokenizer().backend_tokenizer.to_str(), written_reviews()
    network, turns = Network(_body(2), [1, 2]), cycle(([0, 1], [1, 0]))
    # Training reads the last depth, so the two take turns at being last.
    with network.encoder.register_forward_hook(lambda *given: given[-1][next(turns)]):
        lessons = list(map(review_example, examples))
        fit_network(network, lessons, Vocabulary(definition), 3, _RATES, lambda *_: None)
    gate = Gate(network.encoder.body.words.weight.detach())
    files = reader_files(network, gate, definition, network.encoder.depths)
    card = {"corpora": ["labelled"], "examples": len(examples), "learner": "a tiny network"}
    return reader_model_bytes(files, np.zeros(1, np.uint64), card)


def with_tagger(path: Path, name: str) -> bytes:
    """The stored structure model of this name, with a tagger that knows its corpus by heart."""
    with open_store(path) as store:
        model = load_model(store, name)
        examples = structure_examples(store, [get_corpus(store, name)], model.parser, Workers())
    definition, network = _tokenizer().backend_tokenizer.to_str(), tagger_training.Network(_body(1))
    pieces = Pieces(definition)
    batch = tagger_training.batch_of([tagger_training.lesson(each, pieces) for each in examples])
    steps = ((step / 200, batch) for step in range(200))
    fit(network, network.loss, steps, _RATES, lambda *_: None)
    tagged = replace(model.structures, tagger=network.tagger(definition))
    return model_bytes(model.card, None, tagged, ())
