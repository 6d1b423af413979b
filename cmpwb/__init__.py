"""Find comparisons in English text."""
