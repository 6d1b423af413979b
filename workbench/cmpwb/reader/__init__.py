"""Names and claims from a whole review."""
