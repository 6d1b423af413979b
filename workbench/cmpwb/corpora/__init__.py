"""Looking into a stored corpus as the user has corrected it, and writing it out."""
