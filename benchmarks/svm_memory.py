"""The memory that each linear solver needs beyond its matrix, which is random and sparse.

python benchmarks/svm_memory.py ours|scikit-learn [ENTRIES]
"""

import resource
import sys

import numpy as np
import psutil
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from cmpwb_kernels.linear_svm import fit_linear

PER_ROW, COLUMNS = 500, 500_000


def main(solver: str, entries: str = "25000000") -> None:
    random, rows = np.random.default_rng(0), int(entries) // PER_ROW
    columns = random.integers(COLUMNS // PER_ROW, size=(rows, PER_ROW), dtype=np.int32)
    columns += np.arange(0, COLUMNS, COLUMNS // PER_ROW, dtype=np.int32)
    values = np.full(columns.size, PER_ROW**-0.5, np.float32)
    starts = np.arange(rows + 1, dtype=np.int32) * PER_ROW
    matrix = csr_matrix((values, columns.ravel(), starts), (rows, COLUMNS))
    targets = matrix @ random.normal(size=COLUMNS).astype(np.float32) > 0
    fit_linear(matrix[:20], targets[:20])
    before = psutil.Process().memory_info().rss
    if solver == "ours":
        fit_linear(matrix, targets)
    else:
        LinearSVC(loss="hinge", dual=True, tol=0.1, random_state=0).fit(matrix, targets)
    extra = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 - before
    print(f"{solver}: {extra / 1e6:.0f} MB beyond a matrix of {matrix.nnz * 8 / 1e6:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
