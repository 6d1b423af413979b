"""Predicates, roles and logical forms (the structures paper)."""
