"""Model files: finding, loading and saving them."""
