"""Rich text that the command line and the TUI both show. Nothing here prints."""
