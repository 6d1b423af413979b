"""The jobs that the command line and the TUI both call, each over the store."""
