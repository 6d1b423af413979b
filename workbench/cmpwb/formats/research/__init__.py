"""Corpora with labels or parses, and the files of other research tools."""
