"""Files that cmpwb writes."""
