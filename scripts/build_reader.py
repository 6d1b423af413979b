"""Rebuild the bundled reader. It needs the `train` extra, the git history, and three core hours.

    python scripts/build_reader.py CORPORA_FOLDER WORK_FOLDER [referee | network | unseen]

It carries on from the checkpoints in WORK_FOLDER, and writes the reader into the package. Run
build_pair_model.py afterwards. `referee` and `network` train one part each, and can run side by
side first. `unseen` writes WORK_FOLDER/unseen.cmpwb, for `cmpwb models import`: the reader as it
stood before it saw the last community.
"""

import json
import sys
from copy import deepcopy
from pathlib import Path
from random import Random

import numpy as np
import torch
from earlier_reader import earlier_reader
from labelled_texts import given_reviews, is_for_tuning, our_pairs, our_posts, our_reviews
from public_corpora import pair_records
from reader_lessons import LAST_COMMUNITY, NETWORK, REFEREE, read_by, source
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from cmpwb.language.cleaning import clean_text
from cmpwb.language.encoder.encoder import Pieces
from cmpwb.language.encoder.fitting import fit_adapter
from cmpwb.language.encoder.low_rank import adapt, merge
from cmpwb.language.encoder.network import PRETRAINED, pruned
from cmpwb.language.sentence_component import sentences_of
from cmpwb.language.sentences import fingerprint
from cmpwb.reader.component import FOLDER
from cmpwb.reader.reader import Reader
from cmpwb.reader.training.calibration import calibrated, pairing
from cmpwb.reader.training.examples import Example
from cmpwb.reader.training.exporting import gate_graph, reader_files, referee_files
from cmpwb.reader.training.fitting import Schedule, fit_network
from cmpwb.reader.training.gating import fit_gate
from cmpwb.reader.training.network import Gate, Network
from cmpwb.reader.training.refereeing import Referee, lessons
from cmpwb.reader.training.variations import Variations
from cmpwb.reader.words import Vocabulary
from cmpwb.training.reader_model import reader_model_bytes

# The learning rate at the start and the end of each stage.
REFEREE_RATES = ((6.5e-4, 2.5e-4), (2.5e-4, 0.0), (5e-4, 1.5e-4), (2.5e-4, 0.0))
NETWORK_RATES = ((1e-3, 4e-4), (4e-4, 0.0), (3.5e-4, 0.0))
# How much of each stage's change is kept. All of the third would leave real subjects out of claims.
NETWORK_SHARES = (1.0, 1.0, 0.4)
UNSEEN, ALL = 1, 4
FROZEN_LAYERS = 3
# How many texts the gate is shown in the end, and the share of them that have labels.
GATE_TEXTS, GATE_LABELLED = 480_000, 0.35


def drawn(examples: list[Example], shares: tuple[float, ...], stage: int) -> list[Example]:
    order = Random(len(examples)).sample(examples, len(examples))
    start, stop = (round(len(order) * sum(shares[:n])) for n in (stage, stage + 1))
    return [order[n % len(order)] for n in range(start, stop)]


def stage_examples(folder: Path, plan: dict[str, tuple[float, ...]], stage: int) -> list[Example]:
    names = [name for name, shares in plan.items() if shares[stage]]
    return [e for name in names for e in drawn(source(folder, name), plan[name], stage)]


def report(done: float, loss: float) -> None:
    print(f"{done:.1%}, loss {loss:5.2f}", flush=True)


def referee_after(folder: Path, work: Path, stages: int) -> tuple[Referee, str]:
    """With its tokenizer's definition."""
    torch.manual_seed(0)
    if not (vocabulary := work / "pieces.json").exists():
        whole = AutoTokenizer.from_pretrained(PRETRAINED).backend_tokenizer.to_str()
        examples = (e for name in ("reviews", "forum", "compsent") for e in source(folder, name))
        words = (token.form for example in examples for token in example.tokens)
        vocabulary.write_text(json.dumps(pruned(whole, words)))
    definition, kept = json.loads(vocabulary.read_text())
    referee = Referee(AutoModelForSequenceClassification.from_pretrained(PRETRAINED), kept)
    for stage in range(len(REFEREE_RATES))[:stages]:
        if not (done := work / f"referee-{stage}.pt").exists():
            pieces, random = Pieces(definition), Random(stage)
            examples = stage_examples(folder, REFEREE, stage)
            taught = [lesson for e in examples for lesson in lessons(e, pieces, random)]
            print(f"{len(taught):,} passages, {sum(len(t.passage.ids) for t in taught):,} pieces")
            checkpoint = done.with_suffix(".checkpoint")
            fit_adapter(referee, taught, REFEREE_RATES[stage], checkpoint, report)
            checkpoint.replace(done)
        referee.load_state_dict(torch.load(done)[0], strict=False)
    return referee.eval(), definition


def whole_texts(folder: Path, stages: int) -> list[Example]:
    names = [name for name, shares in NETWORK.items() if any(shares[:stages])]
    return [e for name in names for e in source(folder, name) if e.judged is None]


def taught_gate(folder: Path, reader: Reader) -> bytes:
    """One that has also learned from what the reader finds in texts that nobody labelled."""
    labelled, read, gate = whole_texts(folder, ALL), read_by(reader, folder), earlier_reader()[1]

    def draw(random: Random) -> Example:
        return random.choice(labelled if random.random() < GATE_LABELLED else read)

    fit_gate(gate, draw, Variations(labelled), reader.vocabulary, GATE_TEXTS)
    return gate_graph(gate)


def network_after(folder: Path, work: Path, stages: int) -> tuple[Network, Gate, str]:
    """It goes on from release 2's."""
    network, gate, tokenizer = earlier_reader()
    vocabulary = Vocabulary(tokenizer)
    network.encoder.requires_grad_(False)
    adapt(network.encoder.body.encoder.layer[FROZEN_LAYERS:])
    labelled = whole_texts(folder, stages)
    fit_gate(
        gate, lambda r: r.choice(labelled), Variations(labelled), vocabulary, 3 * len(labelled)
    )
    for stage in range(len(NETWORK_RATES))[:stages]:
        before = deepcopy(network.state_dict())
        if not (done := work / f"network-{stage}.pt").exists():
            examples = stage_examples(folder, NETWORK, stage)
            schedule = Schedule(1, NETWORK_RATES[stage], 0.4, stage + 1)
            checkpoint = done.with_suffix(".checkpoint")
            fit_network(
                network, gate, examples, vocabulary, schedule, checkpoint, on_progress=report
            )
            torch.save(network.state_dict(), done)
        weights, share = torch.load(done), NETWORK_SHARES[stage]
        trained = [name for name, weight in weights.items() if weight.is_floating_point()]
        network.load_state_dict(weights | {n: before[n].lerp(weights[n], share) for n in trained})
    merge(network)
    return network.eval(), gate.eval(), tokenizer


def files_after(folder: Path, work: Path, stages: int) -> dict[str, bytes]:
    """The reader, calibrated on the labels that no stage draws."""
    files = reader_files(*network_after(folder, work, stages))
    files |= referee_files(*referee_after(folder, work, stages))
    reader = Reader(files)
    posts = [p for p, _ in our_posts(folder) if stages > UNSEEN or p.meta["file"] != LAST_COMMUNITY]
    reader.heads = calibrated(reader, list(filter(is_for_tuning, given_reviews(folder) + posts)))
    if stages > UNSEEN:
        compared = [sentences_of(r)[0] for r in our_pairs(folder) if is_for_tuning(r)]
        given = (r for n in ("compsent", "pixie") for r in pair_records(folder, n, "calibration"))
        favoured = compared + [sentences_of(record)[0] for record in given]
        reader.heads = reader.heads._replace(pairing=pairing(reader, compared, favoured))
        files["gate.onnx"] = taught_gate(folder, reader)
    return files | {"heads.npz": reader.heads.to_bytes()}


def trained_on(folder: Path) -> np.ndarray:
    texts = [*given_reviews(folder), *(post for post, _ in our_posts(folder))]
    texts = [record for record in texts if not is_for_tuning(record)] + our_reviews(folder)
    return np.unique(np.fromiter((fingerprint(clean_text(r.text)) for r in texts), np.uint64))


def main(folder: Path, work: Path, step: str = "files") -> None:
    work.mkdir(parents=True, exist_ok=True)
    torch.set_flush_denormal(True)
    if step == "referee":
        referee_after(folder, work, ALL)
    elif step == "network":
        network_after(folder, work, ALL)
    elif step == "unseen":
        seen = trained_on(folder)
        card = {"corpora": ["reviews", "posts"], "examples": len(seen), "learner": "two stages"}
        content = reader_model_bytes(files_after(folder, work, UNSEEN), seen, card)
        (work / "unseen.cmpwb").write_bytes(content)
    else:
        for name, content in files_after(folder, work, ALL).items():
            (FOLDER / name).write_bytes(content)
        np.save(FOLDER / "trained_on.npy", trained_on(folder))


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[3:] not in ([], ["referee"], ["network"], ["unseen"]):
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
