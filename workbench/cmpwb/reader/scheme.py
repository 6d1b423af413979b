"""What the reader's networks answer, in the order of their outputs."""

import numpy as np

from cmpwb.reader.words import Array

# A word's tag: outside any mention, or opening or continuing a name or an unnamed product.
OUTSIDE, NAME, IN_NAME, UNNAMED, IN_UNNAMED = range(5)
TAGS = 5
# What may hold from one side to another. COMPARED is the pair corpora's question: is either better?
BEATS, TIES, REPLACES, COMPARED = range(4)
OUTPUTS = 4
RELATIONS = ("beats", "ties", "replaces")
# A claim's probability weighs: its logit; that of the opposite claim; doubt that its sides are
# products; doubt of its cue; a side named like the subject; neither side being the subject; and 1.
# These are the weights before calibration.
EVIDENCE = (1.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0)
# Two mentions further apart than this, in words that were read, are not judged together.
REACH = 70


def candidate_pairs(sides: Array) -> Array:
    """Every ordered two of `sides` (first word, last word) within reach. Side 0 is the subject."""
    starts = sides[:, 0]
    near = np.abs(starts[:, None] - starts) <= REACH
    near[0, :] = near[:, 0] = True
    np.fill_diagonal(near, False)
    return np.argwhere(near)
