"""`python -m cmpwb` is `cmpwb`, which is how the TUI starts its long jobs."""

from cmpwb.cli.main import main

if __name__ == "__main__":
    main()
