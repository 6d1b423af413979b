"""The base of every error that is the user's to mend, and is shown without a traceback."""


class CmpwbError(Exception):
    """The message names the place and the remedy."""


class StoreError(CmpwbError):
    """The store cannot be opened or written, or lacks what was asked for."""


class SettingsError(CmpwbError):
    """Settings that are unknown, or that do not go together."""
