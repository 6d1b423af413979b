"""Products, and which of them a name means."""
