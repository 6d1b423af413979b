"""Cross-validated accuracy of kernel settings on one .trees file. This chose spt's defaults.

    python benchmarks/kernel_accuracy.py trec/train.trees [--vectors FILE]

It tries spt's defaults, a step each way in each of them, and other kernels as baselines.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

from cmpwb import word_vectors
from cmpwb_kernels import Tree, make_kernel

SYSTEMS: list[dict[str, Any]] = [
    {"name": "sst"},
    {"name": "pt"},
    {"name": "pt", "decay": 0.2, "mu": 0.8, "leaf_weight": 15},
    {"name": "spt", "decay": 0.4, "mu": 0.4, "leaf_weight": 1},
    {"name": "spt"},
    *({"name": "spt", "decay": decay} for decay in (0.1, 0.4)),
    *({"name": "spt", "mu": mu} for mu in (0.4, 1)),
    *({"name": "spt", "leaf_weight": weight} for weight in (5, 45)),
]


def cross_validate(gram: np.ndarray, classes: np.ndarray, cost: float) -> float:
    """Accuracy over five folds, each class against the rest as in `cmpwb train`."""
    names, right = np.unique(classes), 0
    for seen, held in StratifiedKFold(5, shuffle=True, random_state=0).split(classes, classes):
        training, testing = gram[np.ix_(seen, seen)], gram[np.ix_(held, seen)]
        machines = (SVC(kernel="precomputed", C=cost) for _ in names)
        scores = [
            machine.fit(training, classes[seen] == name).decision_function(testing)
            for machine, name in zip(machines, names, strict=True)
        ]
        right += (names[np.argmax(scores, axis=0)] == classes[held]).sum()
    return right / len(classes)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("trees", type=Path)
    parser.add_argument("--vectors", type=Path)
    parser.add_argument("-C", type=float, default=3.0)
    options = parser.parse_args()
    rows = [line.split(" ", 1) for line in options.trees.read_text(encoding="utf-8").splitlines()]
    classes, trees = np.array([name for name, _ in rows]), [Tree.parse(text) for _, text in rows]
    for system in SYSTEMS:
        kernel = make_kernel(**system, vectors=word_vectors(options.vectors))
        accuracy = cross_validate(kernel.gram(trees), classes, options.C)
        print(f"{accuracy:.1%}", kernel.settings(), flush=True)


if __name__ == "__main__":
    main()
