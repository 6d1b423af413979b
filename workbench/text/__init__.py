"""Cleaning, sentences and tokens."""
