"""`entails`."""

import json
import sys
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

from cmpwb.cli import options as o
from cmpwb.cli.session import say, show, show_json
from cmpwb.limits import MAX_TIME_LIMIT


def entails(
    hypothesis: Annotated[
        str, Argument(help="A statement or a yes/no question, or - to read standard input.")
    ],
    more: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
    given: Annotated[
        list[str] | None, Option(metavar="PREMISE...", help="One or more premises.")
    ] = None,
    time_limit: Annotated[
        float, Option(min=0.001, max=MAX_TIME_LIMIT, metavar="SECONDS", help="For each problem.")
    ] = 10,
    as_json: o.AsJson = False,
) -> None:
    """Say whether a hypothesis follows from premises (yes), is contradicted (no), or neither.

    Put the hypothesis first. With -, each line is {"premises": [...], "hypothesis": "..."}, and
    each gets an answer, in order.
    """
    if (hypothesis == "-") == bool(given) or (more and not given):
        raise BadParameter("Give a hypothesis and then --given PREMISE..., or only -.")
    if more and _comes_after_premises(hypothesis):
        raise BadParameter("Put the hypothesis before --given.")
    if given:
        _answer([*given, *(more or ())], hypothesis, time_limit, as_json)
    elif not _answer_lines(time_limit, as_json):
        raise Exit(1)


def _comes_after_premises(hypothesis: str) -> bool:
    """The parser of options cannot tell `--given A B C` from `B --given A C`."""
    words = sys.argv
    return hypothesis in words and "--given" in words[: words.index(hypothesis)]


def _answer(premises: list[str], hypothesis: str, time_limit: float, as_json: bool) -> None:
    from cmpwb import inference
    from cmpwb.display.entailment import entailment_lines

    result = inference.entails(premises, hypothesis, time_limit=time_limit)
    if as_json:
        show_json(result.json())
    else:
        show(*entailment_lines(result))


def _answer_lines(time_limit: float, as_json: bool) -> bool:
    """A bad line is answered too, so that answers stay in step. Says whether all were good."""
    from cmpwb.formats.source import STANDARD_INPUT, open_text, whole_lines
    from cmpwb_store.errors import CmpwbError

    good = True
    with open_text(STANDARD_INPUT, None) as pieces:
        for number, line in enumerate(whole_lines(pieces), 1):
            if not line.strip():
                continue
            try:
                _answer(*_problem(line), time_limit, as_json)
            except CmpwbError as error:
                good, message = False, f"Line {number}: {error}"
                say(message)
                if as_json:
                    show_json({"answer": "unknown", "because": [message], "reason": "bad_input"})
                else:
                    show("unknown: the line was refused")
            sys.stdout.flush()
    return good


def _problem(line: str) -> tuple[list[str], str]:
    from cmpwb_store.errors import CmpwbError

    try:
        problem = json.loads(line)
        return problem["premises"], problem["hypothesis"]
    except (ValueError, RecursionError, KeyError, TypeError):
        raise CmpwbError('Write it as {"premises": [...], "hypothesis": "..."}.') from None
