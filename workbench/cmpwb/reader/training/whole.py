"""Training a whole reader from a pretrained encoder. It needs the `train` extra."""

from collections.abc import Callable, Sequence

import torch
from transformers import AutoModel, AutoTokenizer

from cmpwb.language.sentences import fingerprint
from cmpwb.reader.reader import Reader
from cmpwb.reader.training.calibration import calibrated
from cmpwb.reader.training.examples import Example, review_example
from cmpwb.reader.training.exporting import reader_files
from cmpwb.reader.training.fitting import Schedule, fit_network
from cmpwb.reader.training.gating import fit_gate, widen_gate
from cmpwb.reader.training.network import Gate, Network
from cmpwb.reader.training.variations import Variations
from cmpwb.reader.words import Vocabulary
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Record


def untrained(encoder: str) -> tuple[Network, Gate, str]:
    """The networks around an encoder from the hub or a folder, and its tokenizer's definition."""
    torch.manual_seed(0)
    try:
        tokenizer = AutoTokenizer.from_pretrained(encoder).backend_tokenizer.to_str()
        body = AutoModel.from_pretrained(encoder, attn_implementation="eager", dtype=torch.float32)
    except (OSError, ValueError, AttributeError) as error:
        raise CmpwbError(
            f"The encoder {encoder!r} cannot be loaded. Give the name of a BERT-like model on the "
            f"Hugging Face hub, or its folder. ({str(error).splitlines()[0]})"
        ) from error
    for module in body.modules():
        # The examples' variations do its job, and on a processor it is slow.
        if isinstance(module, torch.nn.Dropout):
            module.p = 0
    body.pooler = None
    network = Network(body)
    return network, Gate(network.encoder.words.weight.detach()), tokenizer


def finished(
    network: Network, gate: Gate, tokenizer: str, held: Sequence[Record]
) -> dict[str, bytes]:
    """The reader's files, with probabilities calibrated on the `held` reviews."""
    files = reader_files(network, gate, tokenizer)
    return files | {"heads.npz": calibrated(Reader(files), held).to_bytes()}


def train_reader(
    encoder: str,
    reviews: Sequence[Record],
    written: Sequence[Record],
    corrected: Sequence[Example],
    epochs: int,
    progress: Callable[[str, int, int | None], None],
) -> dict[str, bytes]:
    """A tenth of the reviews set the gate and the probabilities, and the rest train."""
    network, gate, tokenizer = untrained(encoder)
    vocabulary = Vocabulary(tokenizer)
    held = [review for review in (*reviews, *written) if not fingerprint(review.text) % 10]
    examples = [review_example(r) for r in (*reviews, *written) if fingerprint(r.text) % 10]
    fit_gate(
        gate,
        lambda random: random.choice(examples),
        Variations(examples),
        vocabulary,
        3 * len(examples),
    )
    fit_network(
        network,
        gate,
        [*examples, *corrected],
        vocabulary,
        # The rate that suits a small encoder is too high for a large one.
        Schedule(epochs, (2.5e-4 * (384 / max(384, network.tags.in_features)) ** 2, 0)),
        on_progress=lambda done, _: progress("Training", round(1000 * done), 1000),
    )
    widen_gate(gate, list(map(review_example, held)), vocabulary, recall=0.99)
    return finished(network, gate, tokenizer, held)
