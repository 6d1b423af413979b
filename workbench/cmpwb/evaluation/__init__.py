"""Scoring models and labellers against gold labels, and running experiments."""
