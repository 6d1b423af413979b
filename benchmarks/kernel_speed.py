"""Speed and scale of the tree kernels on the trees of a CoNLL-U file or a .trees file.

    python benchmarks/kernel_speed.py en_ewt-ud-train.conllu [gram threads peer scale] [--peer DIR]

Each figure is a ratio within one run. Enumerating fragments counts; compiling does not.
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

from cmpwb import word_vectors
from cmpwb_kernels import Tree, make_kernel
from cmpwb_kernels.kernel import NAMES, Kernel
from cmpwb_kernels.machine import Part, train


def best_time(
    job: Callable[[], object], *, clock: Callable[[], float] = time.process_time, runs: int = 5
) -> float:
    """The least of a few runs, after one that compiles."""
    times = []
    for _ in range(runs + 1):
        start = clock()
        job()
        times.append(clock() - start)
    return min(times[1:])


def gram(options: argparse.Namespace) -> None:
    """Every kernel against the paper's recursion, in CPU time on one core."""
    trees = options.trees[:2000]
    baseline = partial(recursion_gram, trees, size=3, distance=2, decay=0.4)
    np.testing.assert_allclose(
        make_kernel("snk-lookahead", normalize=False).gram(trees), baseline()
    )
    slow = best_time(baseline, runs=3)
    print(f"{'recursion':14} {slow * 1000:7.1f} ms")
    for name in NAMES:
        kernel = make_kernel(name, vectors=word_vectors())
        fast = best_time(partial(kernel.gram, trees), runs=9 if kernel.explicit else 1)
        print(f"{name:14} {fast * 1000:7.1f} ms  {slow / fast:5.1f} times as fast")


def threads(options: argparse.Namespace) -> None:
    """Two threads against one on all the trees, by the wall clock. It needs two idle cores."""
    for name in ("snk-lookahead", "snk", "sst", "pt"):
        jobs = [partial(make_kernel(name).gram, options.trees, jobs=n) for n in (1, 2)]
        # Taking turns keeps a slow spell of the machine from falling on one side only.
        turns = [
            [best_time(job, clock=time.perf_counter, runs=1) for job in jobs] for _ in range(7)
        ]
        one, two = np.median(turns, axis=0)
        print(f"{name:14} {one * 1000:7.1f} ms, then {two * 1000:7.1f} ms: {one / two:.2f} times")


def peer(options: argparse.Namespace) -> None:
    """sst and pt against SVM-light-TK, each scoring the same trees against the same model."""
    if options.peer is None:
        print("Give --peer, the folder of svm_learn and svm_classify, to compare with them.")
        return
    texts = [str(tree) for tree in options.trees[:2000]]
    for name, flag in (("sst", "2"), ("pt", "3")):
        with TemporaryDirectory() as folder:
            slow, support, alphas, expected = run_peer(options.peer, Path(folder), flag, texts)
        score = partial(score_texts, make_kernel(name), texts, support, alphas)
        fast = best_time(score)
        millions = len(texts) * len(support) / 1e6
        print(
            f"{name:4} {millions / fast:5.1f} M evaluations a second, the peer's "
            f"{millions / slow:.2f} M: {slow / fast:.1f} times as fast. "
            f"Scores correlate at {np.corrcoef(score(), expected)[0, 1]:.6f}."
        )


def score_texts(
    kernel: Kernel, texts: list[str], support: list[Tree], alphas: list[float]
) -> object:
    return kernel.gram([Tree.parse(text) for text in texts], support) @ np.array(alphas)


def run_peer(
    programs: Path, folder: Path, flag: str, texts: list[str]
) -> tuple[float, list[Tree], list[float], np.ndarray]:
    """svm_classify's CPU time without its start-up, and its support trees, alphas and scores."""

    def run(program: str, *arguments: object) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [str(programs / program), *map(str, arguments)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    data, single, model, scores = (folder / name for name in ("data", "single", "model", "scores"))
    lines = [f"{(-1) ** i:+} |BT| {text} |ET|\n" for i, text in enumerate(texts)]
    data.write_text("".join(lines), encoding="utf-8")
    single.write_text(lines[0], encoding="utf-8")
    run("svm_learn", "-t", 5, "-F", flag, "-c", 0.1, data, model)
    start_up = run("svm_classify", single, model, scores)
    seconds = min(run("svm_classify", data, model, scores) for _ in range(2)) - start_up
    kept = model.read_text(encoding="utf-8").splitlines()
    rows = [line.split("|ET|")[0].split("|BT|") for line in kept if "|BT|" in line]
    support = [Tree.parse(text) for _, text in rows]
    return seconds, support, [float(alpha) for alpha, _ in rows], np.loadtxt(scores)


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
    predicting = best_time(partial(machine.scores, [unseen]))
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
    for name in options.measures or ("gram", "threads", "peer"):
        print(f"\n{measures[name].__doc__}", flush=True)
        measures[name](options)


if __name__ == "__main__":
    main()
