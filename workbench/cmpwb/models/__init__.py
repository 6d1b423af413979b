"""Model files: finding, loading and training them."""
