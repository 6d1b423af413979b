"""The cmpwb application. Its interface is the command line; no name in here is public."""
