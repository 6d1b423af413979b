"""The one error that this package raises on purpose."""


class KernelError(ValueError):
    """Bad brackets, bad settings, a damaged model, or input past a stated limit."""
