"""Whole processes on a file of trees: cmpwb against SVM-light-TK, and the kernel cache.

    python benchmarks/command_line_speed.py en_ewt-ud-train.conllu [--trees N] [--peer DIR]

DIR holds svm_learn and svm_classify. Without it, only cmpwb is timed.
"""

import argparse
import subprocess
import sys
import time
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from kernel_trees import LEMMA, TAG, pair_trees, read_sentences, sample_trees

from cmpwb.formats.research.tree_lines import svmlight_line
from cmpwb.training.kernel_cache import cached_gram
from cmpwb_kernels import Tree, make_kernel
from cmpwb_store.database import open_store

CACHE_TREES = 2000


def timed(*command: object) -> float:
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def cmpwb(data: Path, store: Path) -> float:
    run = partial(timed, sys.executable, "-m", "cmpwb", "--store", store)
    steps = {
        "ingest": run("ingest", data, "--corpus", "c", "--jobs", 1),
        "train": run("train", "c", "--name", "m", "--kernel", "snk", "--jobs", 1),
        "predict": run("predict", "--corpus", "c", "--model", "m", "--scores", "--jobs", 1),
    }
    print(store.stem, ", ".join(f"{step} {seconds:.1f} s" for step, seconds in steps.items()))
    return sum(steps.values())


def cache(trees: list[Tree], names: tuple[str, ...], folder: Path) -> None:
    with open_store(folder / "cache.db", create=True) as store:
        for name in names:
            kernel, seconds = make_kernel(name), []
            kernel.gram(trees[:20])
            for gram in (kernel.gram, *[partial(cached_gram, store, kernel)] * 2):
                started = time.perf_counter()
                gram(trees)
                seconds.append(time.perf_counter() - started)
            print(f"{name}: computed, cached and recalled in", *(f"{s:.2f} s" for s in seconds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conllu", type=Path)
    parser.add_argument("--trees", type=int, default=20_000)
    parser.add_argument("--peer", type=Path)
    options = parser.parse_args()
    sentences = read_sentences(options.conllu)
    lines = list(islice(pair_trees(sentences), options.trees))
    with TemporaryDirectory() as name:
        folder = Path(name)
        print("Trees of lemmas")
        cache(sample_trees(sentences, CACHE_TREES, LEMMA), ("pt", "snk-graph"), folder)
        print("Trees of tags, where far more nodes match")
        cache(sample_trees(sentences, CACHE_TREES, TAG), ("pt",), folder)
        for stem, count in (("warm-up", 200), ("cmpwb", len(lines))):
            data = folder / f"{stem}.dat"
            data.write_text("".join(svmlight_line(c, [tree]) for c, tree in lines[:count]))
            ours = cmpwb(data, folder / f"{stem}.db")
        if options.peer:
            model = folder / "model"
            learning = timed(options.peer / "svm_learn", "-t", 5, "-F", 3, "-c", 1, data, model)
            classifying = timed(options.peer / "svm_classify", data, model, folder / "scores")
            print(f"With PT: svm_learn {learning:.0f} s, svm_classify {classifying:.0f} s")
            print(f"cmpwb with snk is {(learning + classifying) / ours:.0f} times as fast.")


if __name__ == "__main__":
    main()
