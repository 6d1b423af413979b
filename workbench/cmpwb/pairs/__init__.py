"""Pair trees, the pair classifier and its explanations (the skip-node paper)."""
