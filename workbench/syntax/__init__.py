"""Stanza, and word knowledge."""
