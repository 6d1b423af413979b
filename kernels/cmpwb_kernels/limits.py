"""The stated limits. Input past one is refused with a message that names it."""

MAX_SIZE = 16
MAX_DISTANCE = 100
MAX_LEAF_WEIGHT = 1000
# Fragment occurrences in one tree, or connected sets in one alignment graph.
MAX_FRAGMENTS = 2_000_000
# Distinct fragments of each tree, summed over the trees that are held in memory together.
MAX_ENTRIES = 400_000_000
# Nodes in one tree, for the kernels that compare two trees node by node.
MAX_PAIRWISE_NODES = 6_000
# Comparisons of links in building one alignment graph, or of two trees' smoothed fragments.
MAX_ALIGNMENT_STEPS = 200_000_000
# The side of the largest square matrix, which takes 5 GB.
MAX_GRAM_SIDE = 25_000
# Nodes written out in one list of fragments.
MAX_LISTED_NODES = 500_000
