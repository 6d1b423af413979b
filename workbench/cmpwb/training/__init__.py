"""Training a model on stored corpora and their corrections, and computing Gram matrices."""
