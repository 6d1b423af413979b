"""English as every model takes it: cleaning, sentences, the Doc, the parser and word knowledge."""
