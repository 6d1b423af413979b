"""Training a reader, or adapting one to new labels."""
