"""Runs components over documents, on any number of workers, and fills the store."""
