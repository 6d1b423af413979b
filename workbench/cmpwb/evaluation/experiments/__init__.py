"""Splits, grid search, significance and tables."""
