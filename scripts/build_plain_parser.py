"""Train the bundled tagger and parser further, on EWT mixed with short, plain sentences.

    python -m scripts.build_plain_parser EWT_FOLDER WORK_FOLDER

`entails` reads with the result. It takes about twenty minutes of one core, and resumes from
the checkpoints in WORK_FOLDER. The bundled parser stays as it is, because the pair and structure
models were trained on its trees.
"""

import random
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import stanza
import torch
from scripts.plain_english.sentences import Grammar
from stanza.models.depparse.data import DataLoader
from stanza.models.pos.data import Dataset
from stanza.utils.conll import CoNLL

from cmpwb.language.parser_folder import BUNDLED_FOLDER, PLAIN_FOLDER

STEPS = {"pos": 1100, "depparse": 1600}
RATE = 0.0007
GENERATED, REAL = 32, 14
LONGEST = 30


def tune(name: str, processor: Any, batch: Callable[[], Any], work: Path) -> None:
    """The rate falls evenly to nothing."""
    trainer, steps = processor.trainer, STEPS[name]
    learnt = [weight for weight in trainer.model.parameters() if weight.requires_grad]
    optimizer = torch.optim.Adam(learnt, RATE, betas=(0.9, 0.95))
    setattr(trainer, "optimizers" if name == "pos" else "optimizer", {"general": optimizer})
    trainer.scheduler = trainer.schedulers = {}
    checkpoint, done = work / f"{name}.pt", 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        trainer.model.load_state_dict(weights)
        optimizer.load_state_dict(moments)
    for step in range(done, steps):
        optimizer.param_groups[0]["lr"] = RATE * min((step + 1) / 20, 1 - step / steps)
        loss = trainer.update(batch())
        if (step + 1) % 50 == 0:
            print(name, step + 1, loss, flush=True)
            torch.save((step + 1, trainer.model.state_dict(), optimizer.state_dict()), work / "new")
            (work / "new").replace(checkpoint)
    saved = torch.load(BUNDLED_FOLDER / "en" / name / "compact.pt")
    weights = trainer.model.state_dict()
    saved["model"] = {key: weights[key].to(old.dtype) for key, old in saved["model"].items()}
    PLAIN_FOLDER.mkdir(exist_ok=True)
    torch.save(saved, PLAIN_FOLDER / f"{name}.pt")


def main(ewt: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    random.seed(0)
    blocks = (ewt / "en_ewt-ud-train.conllu").read_text("utf-8").strip().split("\n\n")
    real = [[row for row in b.splitlines() if row.split("\t")[0].isdigit()] for b in blocks]
    grammar = Grammar((row.split("\t") for rows in real for row in rows), seed=0)
    short = ["\n".join(rows) for rows in real if len(rows) <= LONGEST]
    pipeline = stanza.Pipeline("en", dir=str(BUNDLED_FOLDER), download_method=None, use_gpu=False)
    tagger, parser = pipeline.processors["pos"], pipeline.processors["depparse"]

    def document() -> Any:
        chosen = [grammar.sentence() for _ in range(GENERATED)] + random.sample(short, REAL)
        return CoNLL.conll2doc(input_str="\n\n".join(chosen) + "\n\n")

    def for_tagger() -> Any:
        data = Dataset(document(), tagger.config, tagger.pretrain, tagger.vocab, evaluation=True)
        return next(iter(data.to_loader(batch_size=GENERATED + REAL)))

    def for_parser() -> Any:
        # Half of the batches have the tagger's tags, which are what the parser will be given.
        doc = tagger.process(document()) if random.random() < 0.5 else document()
        data = DataLoader(
            doc, 10_000, parser.config, parser.pretrain, parser.vocab, evaluation=True
        )
        return data[0]

    tune("pos", tagger, for_tagger, work)
    tune("depparse", parser, for_parser, work)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
