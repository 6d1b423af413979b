"""Training the gate, on the written reviews."""

import torch

from cmpwb.pipeline.samples import written_reviews
from cmpwb.reader.component import bundled_reader
from cmpwb.reader.reader import GATE, GATE_MARGIN
from cmpwb.reader.training.examples import review_example
from cmpwb.reader.training.gating import fit_gate, passed, widen_gate
from cmpwb.reader.training.network import Gate
from cmpwb.reader.training.variations import Variations


def test_a_trained_gate_passes_the_claims_asked_for_and_skips_other_sentences():
    torch.manual_seed(0)
    examples, vocabulary = list(map(review_example, written_reviews())), bundled_reader().vocabulary
    taught, held = examples[::2], examples[1::2]
    gate = Gate(torch.randn(30_522, 64))
    fit_gate(gate, lambda random: random.choice(taught), Variations(taught), vocabulary, 2_000)
    widen_gate(gate, held, vocabulary, recall=0.9)
    claiming, idle = [], []
    for example in held:
        read = passed(gate, example, vocabulary, GATE + GATE_MARGIN)
        cued = {token.sentence for token in example.tokens if token.cues}
        named = {token.sentence for token in example.tokens if token.product}
        claiming += [sentence in read for sentence in cued]
        idle += [
            sentence in read for sentence in {t.sentence for t in example.tokens} - cued - named
        ]
    assert sum(claiming) / len(claiming) > 0.88
    assert sum(idle) / len(idle) < 0.6
