"""What the reader's networks answer, in the order of their outputs."""

import numpy as np

from cmpwb.reader.words import Array

# A word's tag: outside any mention, or opening or continuing a name or an unnamed product.
OUTSIDE, NAME, IN_NAME, UNNAMED, IN_UNNAMED = range(5)
TAGS = 5
# What may hold from one side to another. BEATS is the writer's favour. COMPARED is the skip-node
# paper's question: is either said to be more so, welcome or not? SAME: they name one product.
BEATS, TIES, REPLACES, COMPARED, SAME = range(5)
OUTPUTS = 5
UNDIRECTED = (TIES, COMPARED, SAME)
# The referee's output for each of the first four, from Alpha to Bravo and then back.
REFEREE_OUTPUTS = np.array([[0, 2, 3, 5], [1, 2, 4, 5]])
RELATIONS = ("beats", "ties", "replaces")
# A claim's probability weighs: its logit; that of the opposite claim; doubt that its sides are
# products; doubt of its cue; a side named like the subject; neither side being the subject; and 1.
# These are the weights before calibration.
EVIDENCE = (1.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0)
# Where the referee was asked, it also weighs the referee's logit; that of the opposite claim; the
# logit again if neither side is the subject; there being no subject; and 1.
REFEREED = (0.5, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 0.0)
# Whether a pair is compared, and whether a side is favoured, weigh the judge's logits of comparison
# and of the likelier win; the referee's; one side being the subject; and 1.
PAIRING = ((1.0, 0.0, 0.0, 0.0, 0.0, 0.0), (0.0, 1.0, 0.0, 0.0, 0.0, 5.5))
# Two mentions further apart than this, in words that were read, are not judged together.
REACH = 70


def candidate_pairs(sides: Array) -> Array:
    """Every ordered two of `sides` (first word, last word) within reach. Side 0 is the subject."""
    starts = sides[:, 0]
    near = np.abs(starts[:, None] - starts) <= REACH
    near[0, :] = near[:, 0] = True
    np.fill_diagonal(near, False)
    return np.argwhere(near)


def reverses(pairs: Array) -> Array:
    """Pairs come sorted, each with its reverse, so sorting them the other way lines those up."""
    return np.asarray(np.lexsort(pairs.T))
