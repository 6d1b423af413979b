"""Speed and scale of the tree kernels on the trees of a CoNLL-U file or a .trees file.

    python benchmarks/kernel_speed.py en_ewt-ud-train.conllu [gram threads peer scale] [--peer DIR]

The two sides of a ratio take turns. Enumerating fragments counts; compiling does not.
"""

import argparse
import random
import resource
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from kernel_recursion import recursion_gram
from kernel_trees import LEMMA, TAG, LazyTrees, pair_trees, read_sentences, sample_trees
from threadpoolctl import threadpool_limits

from cmpwb import word_vectors
from cmpwb_kernels import Tree, make_kernel
from cmpwb_kernels.kernel import NAMES, Kernel
from cmpwb_kernels.machine import Part, train
from cmpwb_kernels.support_model import SupportModel


def timed(job: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    start = clock()
    job()
    return clock() - start


def in_turns(runs: int, *timers: Callable[[], float]) -> np.ndarray:
    """Seconds, a row for each timer. Taking turns shares out the machine's slow spells."""
    return np.array([[timer() for timer in timers] for _ in range(runs)]).T


def ratios(slow: np.ndarray, fast: np.ndarray) -> str:
    """The median of the turns' ratios, and their range."""
    low, middle, high = np.quantile(slow / fast, [0, 0.5, 1])
    return f"{middle:.3g} times as fast ({low:.3g} to {high:.3g})"


def gram(options: argparse.Namespace) -> None:
    """Every kernel against the paper's recursion, in CPU time on one core."""
    trees = options.trees[:2000]
    baseline = partial(recursion_gram, trees, size=3, distance=2, decay=0.4)
    kernels = [make_kernel(name, vectors=word_vectors()) for name in NAMES]
    for kernel in kernels:
        kernel.gram(trees[:100])
    np.testing.assert_allclose(
        make_kernel("snk-lookahead", normalize=False).gram(trees), baseline()
    )
    jobs = baseline, *(partial(kernel.gram, trees) for kernel in kernels)
    times = in_turns(options.runs, *(partial(timed, job) for job in jobs))
    for name, seconds in zip(("recursion", *NAMES), times, strict=True):
        print(f"{name:18} {np.median(seconds) * 1000:7.1f} ms, {ratios(times[0], seconds)}")


def threads(options: argparse.Namespace) -> None:
    """Two threads against one on all the trees, by the wall clock. It needs two idle cores."""
    for name in ("snk-lookahead", "snk", "sst", "pt"):
        jobs = [partial(make_kernel(name).gram, options.trees, jobs=n) for n in (1, 2)]
        jobs[1]()
        one, two = in_turns(options.runs, *(partial(timed, j, time.perf_counter) for j in jobs))
        print(f"{name:18} {np.median(one) * 1000:7.1f} ms, then {ratios(one, two)}")


def peer(options: argparse.Namespace) -> None:
    """sst and pt against SVM-light-TK, each scoring the same trees against the same model."""
    if options.peer is None:
        print("Give --peer, the folder of svm_learn and svm_classify, to compare with them.")
        return
    texts = [str(tree) for tree in options.trees[:2000]]
    for name, flag in (("sst", "2"), ("pt", "3")):
        with TemporaryDirectory() as folder:
            other = Peer(options.peer, Path(folder), flag, texts)
            model = other.model()
            score = partial(score_texts, make_kernel(name), model, texts)
            scores = score()
            slow, fast = in_turns(options.runs, other.classify, partial(timed, score))
            correlation = np.corrcoef(scores, np.loadtxt(other.scores))[0, 1]
        millions = len(texts) * len(model.support) / 1e6
        print(
            f"{name:4} {millions / np.median(fast):5.1f} M evaluations a second, the peer's "
            f"{millions / np.median(slow):.2f} M: {ratios(slow, fast)}. "
            f"Scores correlate at {correlation:.6f}."
        )


def score_texts(kernel: Kernel, model: SupportModel, texts: list[str]) -> np.ndarray:
    """As `cmpwb predict` scores trees. Like the peer, the model has been loaded and indexed."""
    scores = np.zeros((len(texts), 1))
    model.add_scores([Part(kernel)], [[Tree.parse(text) for text in texts]], scores)
    return scores[:, 0]


class Peer:
    """SVM-light-TK, trained on the trees with alternate classes so that most become support."""

    def __init__(self, programs: Path, folder: Path, flag: str, texts: list[str]) -> None:
        self._programs = programs
        names = "data", "single", "model", "scores"
        self._data, self._single, self._model, self.scores = (folder / name for name in names)
        lines = [f"{(-1) ** i:+} |BT| {text} |ET|\n" for i, text in enumerate(texts)]
        self._data.write_text("".join(lines), encoding="utf-8")
        self._single.write_text(lines[0], encoding="utf-8")
        self._run("svm_learn", "-t", 5, "-F", flag, "-c", 0.1, self._data, self._model)

    def model(self) -> SupportModel:
        lines = self._model.read_text(encoding="utf-8").splitlines()
        rows = [line.split("|ET|")[0].split("|BT|") for line in lines if "|BT|" in line]
        alphas = np.array([[float(alpha)] for alpha, _ in rows])
        return SupportModel(np.arange(len(rows)), alphas, [[Tree.parse(t) for _, t in rows]])

    def classify(self) -> float:
        """CPU time, less that of starting and reading the model."""
        start_up = self._run("svm_classify", self._single, self._model, self.scores)
        return self._run("svm_classify", self._data, self._model, self.scores) - start_up

    def _run(self, program: str, *arguments: object) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [str(self._programs / program), *map(str, arguments)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def scale(options: argparse.Namespace) -> None:
    """snk's training time, memory and prediction time as the pair trees grow tenfold."""
    times = []
    for number in (options.pairs // 100, options.pairs // 10, options.pairs):
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            times.append(fresh.submit(train_once, options.file, number).result())
    print(f"Ten times the trees took {times[2] / times[1]:.1f} times as long.")


def train_once(conllu: Path, number: int) -> float:
    lines = pair_trees(read_sentences(conllu))
    unseen = [Tree.parse(text) for _, text in islice(lines, 5000)]
    classes, texts = zip(*islice(lines, number), strict=True)
    del lines
    parts = [Part(make_kernel("snk"))]
    train(parts, [LazyTrees(texts[:100])], classes[:100])
    start = time.process_time()
    machine = train(parts, [LazyTrees(texts)], classes)
    seconds = time.process_time() - start
    predicting = np.median([timed(partial(machine.scores, [unseen])) for _ in range(5)])
    print(
        f"{number:9,} trees: {seconds:6.1f} s of CPU, "
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB at most, "
        f"{len(machine.to_arrays()[1]['ids_0']):,} weights, "
        f"{predicting / len(unseen) * 1e6:.1f} µs a prediction",
        flush=True,
    )
    return seconds


def main() -> None:
    measures = {measure.__name__: measure for measure in (gram, threads, peer, scale)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("measures", nargs="*", help="any of gram, threads, peer and scale")
    parser.add_argument("--peer", type=Path, help="the folder of SVM-light-TK's programs")
    parser.add_argument("--tags", action="store_true", help="label nodes by part of speech")
    parser.add_argument("--runs", type=int, default=7, help="how many turns each side takes")
    parser.add_argument("--pairs", type=int, default=500_000, help="the most trees for scale")
    options = parser.parse_intermixed_args()
    if unknown := set(options.measures) - set(measures):
        parser.error(f"no measure is called {unknown.pop()}")
    column = TAG if options.tags else LEMMA
    if options.file.suffix == ".trees":
        if "scale" in options.measures:
            parser.error("scale needs a CoNLL-U file")
        lines = options.file.read_text(encoding="utf-8").splitlines()
        chosen = random.Random(0).sample(lines, min(len(lines), 8000))
        options.trees = [Tree.parse(line.split(" ", 1)[1]) for line in chosen]
    else:
        options.trees = sample_trees(read_sentences(options.file), 8000, column)
    mean = np.mean([len(tree) for tree in options.trees])
    print(f"{len(options.trees):,} trees of {mean:.1f} nodes on average; gram and peer take 2,000.")
    threadpool_limits(1)  # Idle BLAS threads spin, which would count as CPU time.
    for name in options.measures or ("gram", "threads", "peer"):
        print(f"\n{measures[name].__doc__}", flush=True)
        measures[name](options)


if __name__ == "__main__":
    main()
