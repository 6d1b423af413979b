"""Commands."""

from typer import Typer


def register(app: Typer) -> None:
    """Add this module's commands."""
