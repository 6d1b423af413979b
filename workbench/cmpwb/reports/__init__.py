"""Who beats whom, and its exports."""
