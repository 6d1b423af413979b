"""`python -m workbench` is `cmpwb`, which is how the TUI starts its long jobs."""

from workbench.cli.main import main

if __name__ == "__main__":
    main()
