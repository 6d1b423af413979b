"""`agree`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from cmpwb.cli import options as o
from cmpwb.cli.session import counted, opened, say, show, show_json


def agree(
    first: Annotated[str, Argument(metavar="CORPUS", help="One labelling.")],
    second: Annotated[
        str | None, Argument(metavar="[OTHER]", help="Another, of the same texts.")
    ] = None,
    other_store: Annotated[
        Path | None, Option(metavar="PATH", help="The store that holds the other labelling.")
    ] = None,
    limit: Annotated[
        int, Option(min=0, metavar="N", help="Disagreements to list; 0 for all. JSON has all.")
    ] = 20,
    as_json: o.AsJson = False,
) -> None:
    """Measure how far two labellings agree on pairs, structures and claims, and list the rest.

    With one corpus, it compares the labels that came in its files with your own.
    """
    from cmpwb.display.text import table
    from cmpwb.evaluation.agreement import Labelling, agreement
    from cmpwb.pipeline.mentions import ready_corpus
    from cmpwb_store.database import open_store
    from cmpwb_store.errors import CmpwbError

    if other_store and not other_store.is_file():
        raise BadParameter(f"There is no store {other_store}.")
    with ExitStack() as stack:
        store = stack.enter_context(opened())
        other = stack.enter_context(open_store(other_store)) if other_store else store
        one = Labelling(store, ready_corpus(store, first))
        two = Labelling(other, ready_corpus(other, second or first))
        names = [first, second if second and second != first else str(other_store or first)]
        if not second and not other_store:
            one, two, names = one._replace(whose="file"), two._replace(whose="own"), ["file", "you"]
        result = agreement(one, two)
    if not result["levels"]:
        raise CmpwbError(
            f"Nothing is labelled in both ({names[0]} and {names[1]}). Label the same texts "
            "twice, as with `cmpwb label --corpus NAME --blind`."
        )
    if as_json:
        show_json({"first": names[0], "second": names[1], **result})
        return
    rows = [
        [
            level,
            *(f"{own[key]:,}" for key in ("items", "agreed")),
            *("-" if own[key] is None else f"{own[key]:.3f}" for key in ("kappa", "f1")),
        ]
        for level, own in result["levels"].items()
    ]
    show(table(f"{names[0]} and {names[1]}", ["", "items", "agreed", "kappa", "F1"], rows))
    differing = result["disagreements"]
    if shown := differing[: limit or None]:
        keys = ("level", "id", "about", "first", "second")
        cells = ([*(item[key] for key in keys), item["text"][:300]] for item in shown)
        show(table("Disagreements", ["", "id", "about", *names, "text"], cells))
    if len(shown) < len(differing):
        say(f"{len(shown):,} of {counted(len(differing), 'disagreement')}. --limit 0 lists all.")
