"""`models`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Option, Typer

from cmpwb.cli import options as o
from cmpwb.cli.session import confirm, opened, say, show, show_json, working

if TYPE_CHECKING:
    from rich.text import Text

    from cmpwb_store.records import Json

app = Typer(
    help="List, show, export, import and delete models, or see what one learned.",
    no_args_is_help=True,
)

_Name = Annotated[str, Argument(help="The model.")]


@app.command("list")
def list_(as_json: o.AsJson = False) -> None:
    """List the stored models. `bundled` and `skip-node` are always there too."""
    from cmpwb_store.models import list_models

    with opened() as store:
        models = list_models(store)
    if as_json:
        show_json(models)
    else:
        show_models(models)


@app.command("show")
def show_card(name: _Name, as_json: o.AsJson = False) -> None:
    """Print a model's card: its parser, kernels and data."""
    from cmpwb.models.files import find_model

    with opened() as store:
        card = {"name": name, **find_model(store, name).card}
    print(json.dumps(card, indent=None if as_json else 2))


@app.command()
def fragments(
    name: _Name,
    view: Annotated[str | None, Option(metavar="V", help="Only this view's.")] = None,
    size: Annotated[int | None, Option(min=1, metavar="N", help="Only those of N nodes.")] = None,
    skips: Annotated[bool, Option("--skips", help="Only those that skip a node.")] = False,
    corpus: Annotated[
        str | None, Option(metavar="NAME", help="Count in this corpus, and not in training.")
    ] = None,
    sort: Annotated[
        Literal["effect", "misleading", "weight"],
        Option(help="`misleading` needs a labelled --corpus."),
    ] = "effect",
    limit: Annotated[int, Option(min=0, metavar="N", help="Fragments to list; 0 for all.")] = 30,
    jobs: o.Jobs = None,
    as_json: o.AsJson = False,
) -> None:
    """List a model's most telling fragments, for and against, with their counts."""
    from cmpwb.display import learned as words
    from cmpwb.display.text import table
    from cmpwb.explanations.learned import Sieve, counted_lessons
    from cmpwb.models.model import load_model

    if sort == "misleading" and not corpus:
        raise BadParameter("--sort misleading needs a labelled --corpus.")
    with opened() as store, working(jobs) as workers:
        model = load_model(store, name)
        if view and view not in model.file.views:
            views = ", ".join(dict.fromkeys(model.file.views))
            raise BadParameter(f"The model {name!r} has no view {view!r}. It has: {views}.")
        found = counted_lessons(store, model, corpus, workers)
    order = ("corpus" if corpus else found.orders[0]) if sort == "effect" else sort
    if order not in found.orders:
        raise BadParameter(
            f"The corpus {corpus!r} has no {'labelled ' * bool(found.counted)}pairs."
        )
    ranked = found.ranked(order, Sieve(view, size, skips))
    shown = ranked[: limit or None]
    if as_json:
        for each in shown:
            show_json(each.json(order))
    elif shown:
        header = words.headings(found, order)
        rows: list[list[str | Text]] = [
            [*words.number_cells(e, order)[: len(header)], e.view, e.text, words.pattern_words(e)]
            for e in shown
        ]
        header += ["view", "fragment", "in words"]
        show(table(None, header, rows))
    say(f"{len(shown):,} of {len(ranked):,} fragments. {words.basis(found, order, corpus or '')}.")
    if not (found.trained or corpus):
        say("Pass --corpus to rank them all by their effect there, or train the model again.")


@app.command()
def export(
    name: _Name,
    out: Annotated[Path, Option(metavar="FILE", help="Where to write it.")],
    force: o.Force = False,
) -> None:
    """Write a model to one file, of arrays and JSON."""
    from cmpwb.formats.output.files import replacing
    from cmpwb.models.files import find_model
    from cmpwb.models.model import exported

    with opened() as store, replacing(out, force=force) as draft:
        draft.write_bytes(exported(find_model(store, name)))
    say(f"Wrote {out}.")


@app.command("import")
def import_(
    file: Annotated[Path, Argument(help="A file from `models export`.")],
    name: Annotated[str | None, Option(metavar="MODEL", help="[default: the file's name]")] = None,
    force: o.Force = False,
) -> None:
    """Read a model file into the store. Doing so runs no code from it."""
    from cmpwb.formats.output.model_file import read_model_file
    from cmpwb.models.files import model_file
    from cmpwb.models.model import read_model, save_model

    content = read_model_file(file)
    read_model(model_file(str(file), content))
    with opened(create=True) as store:
        save_model(store, name or file.stem, content, force=force)
    say(f"Imported {name or file.stem}.")


@app.command()
def delete(name: _Name, yes: o.Yes = False) -> None:
    """Delete a model and its predictions."""
    from cmpwb_store.models import delete_model, model_file

    with opened() as store:
        model_file(store, name)
        confirm(f"Delete the model {name!r}?", yes=yes)
        delete_model(store, name)
    say(f"Deleted {name}.")


def show_models(models: list[Json]) -> None:
    from cmpwb.display.text import table

    def method(model: Json) -> str:
        kernels = [kernel["name"] for kernel in model.get("kernels", ())]
        return f"a sum of {len(kernels)} kernels" if len(kernels) > 3 else "+".join(kernels)

    rows = (
        [
            m["name"],
            m["task"],
            m.get("learner") or method(m),
            f"{m['examples']:,}",
            ", ".join(m["corpora"]),
        ]
        for m in models
    )
    show(table(None, ["model", "task", "method", "examples", "trained on"], rows))
