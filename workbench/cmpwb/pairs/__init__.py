"""Pair trees, their views, the pair classifier and its baselines (the skip-node paper)."""
