"""Stanza, mention finding and word knowledge."""
