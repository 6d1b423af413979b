"""`entities`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from workbench.cli import options as o
from workbench.cli.session import counted, opened, say, show, show_json, working

app = Typer(help="Change a corpus's product list, and see what it lacks.", no_args_is_help=True)

_Top = Annotated[int, Option(min=1, metavar="N", help="Rows to show in the terminal.")]


@app.command("set")
def set_(
    file: Annotated[Path, Argument(help="Products: one a line, or a table of names and aliases.")],
    corpus: o.CorpusName,
    as_json: o.AsJson = False,
) -> None:
    """Replace a corpus's product list and find its mentions again. Nothing is parsed twice."""
    from store.corpora import describe_corpus, get_corpus
    from workbench.formats.entity_file import read_entities
    from workbench.pipeline.mentions import set_entities

    entities = read_entities(file)
    with opened() as store, working() as workers:
        now = describe_corpus(
            store, set_entities(store, get_corpus(store, corpus), entities, workers.progress)
        )
    if as_json:
        show_json(now)
    else:
        show(f"{corpus}: {counted(len(entities), 'product')}, {counted(now['pairs'], 'pair')}.")


@app.command()
def suggest(corpus: o.CorpusName, top: _Top = 20, as_json: o.AsJson = False) -> None:
    """List the names that are often compared and are not in the corpus's list."""
    from store.corpora import get_corpus
    from workbench.display.text import table
    from workbench.reports.suggestions import suggest_entities

    with opened() as store:
        found = suggest_entities(store, get_corpus(store, corpus))
    if as_json:
        show_json([suggestion._asdict() for suggestion in found])
    elif found:
        rows = ([name, f"{count:,}", example] for name, count, example in found[:top])
        show(table(None, ["name", "sentences", "for example"], rows))
    else:
        say("Every compared name is already in the list.")
