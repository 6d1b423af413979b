"""Rebuild the bundled Stanza pipeline from UD English-EWT with Stanza's own trainers.

    python scripts/build_parser.py EWT_FOLDER WORK_FOLDER [STAGE ...]

All stages take about 80 minutes of one core. After `prepare`, the stages `words`, `tagger` and
`parser` are independent and can run side by side; `refine` needs the last two, and `package`
needs everything. `prepare` downloads DistilBERT for its word vectors and needs `safetensors`.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import torch

TARGET = Path(__file__).parents[1] / "workbench" / "cmpwb" / "assets" / "parser"
NAME = "compact"
VECTOR_SOURCE = "distilbert/distilbert-base-uncased"
VECTOR_SIZE = 96
# Checkpoints are chosen on a slice of the training file, so the development split stays unseen.
TUNE_EVERY = 40

PARSER = (
    "parser --wordvec_pretrain_file pretrain.pt --transformed_dim 64 --no_char --no_ufeats"
    " --hidden_dim 144 --num_layers 3 --deep_biaff_hidden_dim 80 --word_emb_dim 32"
    " --word_cutoff 7 --tag_emb_dim 48 --dropout 0.2 --word_dropout 0.12 --optim adam --beta2 0.95"
    " --weight_decay 0 --no_second_optim --no_plateau --batch_size 600 --no_checkpoint"
    " --eval_interval 250 --log_step 250"
)
TAGGER = (
    "tagger --wordvec_pretrain_file pretrain.pt --share_hid --hidden_dim 128 --num_layers 2"
    " --char_hidden_dim 96 --char_emb_dim 32 --transformed_dim 80 --word_emb_dim 48"
    " --word_cutoff 4 --deep_biaff_hidden_dim 192 --dropout 0.2 --word_dropout 0.1"
    " --no_second_optim"
)


def stanza(command: str) -> None:
    module, *flags = command.split()
    shared = ["--shorthand", "en_ewt", "--cpu", "--save_dir", "."]
    subprocess.run(
        [sys.executable, "-m", f"stanza.models.{module}", *flags, *shared],
        check=True,
        env={**os.environ, "OMP_NUM_THREADS": "1"},
    )


def prepare(ewt: Path) -> None:
    from stanza.utils.datasets import conllu_to_text, contract_mwt, prepare_tokenizer_data

    blocks = (ewt / "en_ewt-ud-train.conllu").read_text("utf-8").strip().split("\n\n")
    parts = {
        "train": [block for i, block in enumerate(blocks) if i // 10 % TUNE_EVERY],
        "tune": [block for i, block in enumerate(blocks) if not i // 10 % TUNE_EVERY],
    }
    for part, chosen in parts.items():
        Path(f"{part}.conllu").write_text("\n\n".join(chosen) + "\n\n", "utf-8")
        conllu_to_text.convert_text(f"{part}.conllu", f"{part}.txt")
        prepare_tokenizer_data.main(
            [f"{part}.txt", f"{part}.conllu", "-o", f"./{part}.labels", "-m", f"./{part}.mwt"]
        )
    contract_mwt.contract_mwt("tune.conllu", "tune.contracted.conllu")
    rows = [line.split("\t") for block in parts["train"] for line in block.splitlines()]
    distinct = sorted({tuple(row[1:4]) for row in rows if row[0].isdigit()})
    Path("lemmas.conllu").write_text(
        "".join("\t".join(["1", *row, *"__0", "root", *"__"]) + "\n\n" for row in distinct), "utf-8"
    )
    write_word_vectors()


def write_word_vectors() -> None:
    """Keep the principal components of DistilBERT's input vectors for whole words."""
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open
    from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab

    pieces = Path(hf_hub_download(VECTOR_SOURCE, "vocab.txt")).read_text("utf-8").split("\n")
    with safe_open(hf_hub_download(VECTOR_SOURCE, "model.safetensors"), "pt") as weights:
        table = weights.get_tensor("distilbert.embeddings.word_embeddings.weight")
    kept = [i for i, p in enumerate(pieces) if p and p.isascii() and p[:2] != "##" and p[0] != "["]
    centred = table[kept] - table[kept].mean(0)
    _, _, axes = torch.linalg.svd(centred, full_matrices=False)
    vectors = centred @ axes[:VECTOR_SIZE].T
    vectors = 0.6 * vectors / vectors.std()
    vocab = PretrainedWordVocab([pieces[i] for i in kept], lower=True)
    padding = torch.zeros(len(vocab) - len(kept), VECTOR_SIZE)
    Pretrain(vocab=vocab, emb=torch.cat([padding, vectors])).save("pretrain.pt")


def words(_: Path) -> None:
    stanza(
        "tokenizer --lang en --txt_file train.txt --label_file train.labels --dev_txt_file tune.txt"
        " --dev_label_file tune.labels --dev_conll_gold tune.conllu --mwt_json_file tune.mwt"
        " --max_seqlen 200 --batch_size 16 --lr0 0.004 --dropout 0.15 --unit_dropout 0.1"
        " --feat_unit_dropout 0.1 --anneal 0.5 --anneal_after 1200 --steps 2000"
        " --report_steps 200 --save_name tokenize.pt"
    )
    stanza(
        "mwt_expander --lang en --train_file train.conllu --eval_file tune.contracted.conllu"
        " --gold_file tune.conllu --hidden_dim 48 --emb_dim 24 --dropout 0.2 --lr 0.005"
        " --augment_apos 0.1 --num_epoch 5 --save_name mwt.pt"
    )
    stanza(
        "lemmatizer --train_file lemmas.conllu --secondary_file train.conllu --secondary_rate 0"
        " --eval_file tune.conllu --hidden_dim 64 --emb_dim 32 --pos_dim 32 --dropout 0.1"
        " --lr 0.005 --batch_size 64 --num_epoch 5 --log_step 200 --save_name lemma.pt"
    )


def tagger(_: Path) -> None:
    stanza(
        f"{TAGGER} --train_file train.conllu --eval_file tune.conllu --lr 0.004 --batch_size 32"
        " --max_steps 3200 --eval_interval 100 --fix_eval_interval --log_step 100 --save_each"
        " --save_name tagger.pt"
    )
    # Averaging the last checkpoints stands in for the rate decay that this trainer lacks.
    last = [torch.load(path) for path in sorted(Path().glob("tagger_*.pt"))[-8:]]
    for key, value in last[-1]["model"].items():
        if value.is_floating_point():
            last[-1]["model"][key] = torch.stack([c["model"][key] for c in last]).mean(0)
    torch.save(last[-1], "pos.pt")


def parser(_: Path) -> None:
    stanza(
        f"{PARSER} --train_file train.conllu --eval_file tune.conllu --lr 0.003 --max_steps 3500"
        " --save_name first.pt"
    )


def refine(_: Path) -> None:
    """Go on at a low rate with predicted tags, which are what the parser will be given."""
    for part in ("train", "tune"):
        stanza(
            f"{TAGGER} --mode predict --eval_file {part}.conllu --batch_size 64"
            f" --output_file {part}.tagged.conllu --save_name pos.pt"
        )
    stanza(
        f"{PARSER} --train_file train.tagged.conllu --eval_file tune.tagged.conllu --lr 0.0005"
        " --max_steps 1500 --continue_from first.pt --save_name depparse.pt"
    )


def package(_: Path) -> None:
    """Store weights as float16, which halves the size and leaves the scores unchanged."""
    processors = ("tokenize", "mwt", "pos", "lemma", "depparse")
    for part in (*processors, "pretrain"):
        saved = torch.load(f"{part}.pt")
        tensors = saved if part == "pretrain" else saved["model"]
        for key, value in tensors.items():
            if torch.is_tensor(value) and value.is_floating_point():
                tensors[key] = value.half()
        if part == "pretrain":
            # Stanza uses this table as loaded, so it stays float32; rounded, it compresses well.
            saved["emb"] = saved["emb"].bfloat16().float()
        (TARGET / "en" / part).mkdir(parents=True, exist_ok=True)
        torch.save(saved, TARGET / "en" / part / f"{NAME}.pt")
    vectors = {"dependencies": [{"model": "pretrain", "package": NAME}]}
    english: dict[str, object] = {
        part: {NAME: vectors if part in ("pos", "depparse") else {}}
        for part in (*processors, "pretrain")
    }
    english |= {"lang_name": "English", "packages": {"default": dict.fromkeys(processors, NAME)}}
    (TARGET / "resources.json").write_text(json.dumps({"en": english}, indent=1) + "\n")


STAGES: dict[str, Callable[[Path], None]] = {
    stage.__name__: stage for stage in (prepare, words, tagger, parser, refine, package)
}

if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    corpus, work = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
    work.mkdir(parents=True, exist_ok=True)
    os.chdir(work)
    for name in sys.argv[3:] or STAGES:
        STAGES[name](corpus)
