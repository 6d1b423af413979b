"""Small corpora written for the project and model-labelled."""
