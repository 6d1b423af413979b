"""Logical forms, and what follows from them."""
