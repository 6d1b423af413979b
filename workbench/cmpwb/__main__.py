"""Where the `cmpwb` command starts. `python -m cmpwb` is how the TUI starts its long jobs."""

import os
import signal
import sys


def main() -> None:
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        # A closed stream's number would otherwise go to the next file opened, such as the store.
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))
    # matplotlib would make folders of its own in the user's home.
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    os.environ.setdefault("MPLCONFIGDIR", f"{caches}/cmpwb/matplotlib")
    try:
        from cmpwb.cli import main as commands

        commands.main()
    except BaseException:
        # A library that is being imported may turn Ctrl-C into an error of its own.
        if not interrupted:
            raise
        sys.exit(130)


if __name__ == "__main__":
    main()
