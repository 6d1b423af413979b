"""`entities`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option, Typer

from cmpwb.cli import options as o
from cmpwb.cli.read_corpus import read_corpus
from cmpwb.cli.session import confirm, counted, opened, say, show, show_json, show_result, working

if TYPE_CHECKING:
    from cmpwb.catalogue.catalogue import Catalogue

app = Typer(help="See and correct a corpus's products and brands.", no_args_is_help=True)

_Top = Annotated[int, Option(min=1, metavar="N", help="Rows to show in the terminal.")]


@app.command("show")
def show_(
    corpus: o.CorpusName,
    name: Annotated[str | None, Argument(help="One product, or a brand with its products.")] = None,
    model: o.ModelName = None,
    top: _Top = 30,
    jobs: o.Jobs = None,
    as_json: o.AsJson = False,
) -> None:
    """List the catalogue: each product and brand, with the spellings that mean it."""
    from cmpwb.corrections.catalogue_edits import find_entry
    from cmpwb.display.text import table

    with read_corpus(corpus, model, jobs) as layers:
        catalogue = layers.catalogue
    entries = list(catalogue.entries.values())
    if name:
        one = find_entry(catalogue, name)
        entries = [one, *(e for e in entries if e != one and one.name in (e.brand, e.successor))]
    if as_json:
        show_json([entry._asdict() for entry in entries])
        return
    if not entries:
        say("No product is named. `ingest --subject-column` says which one is under review.")
        return
    rows = (
        [
            entry.name,
            f"before {entry.successor}" if entry.successor else entry.kind,
            entry.brand or "",
            f"{entry.reviews:,}",
            f"{entry.mentions:,}",
            " | ".join(entry.aliases[: None if name and not place else 4]),
        ]
        for place, entry in enumerate(entries[:top])
    )
    show(table(None, ["name", "kind", "brand", "reviews", "mentions", "also written"], rows))
    if len(entries) > top:
        say(f"There are {len(entries) - top:,} more. Pass --top, or use `cmpwb entities export`.")


@app.command()
def export(
    file: Annotated[Path, Argument(help="A .csv or .xlsx file.")],
    corpus: o.CorpusName,
    model: o.ModelName = None,
    force: o.Force = False,
    jobs: o.Jobs = None,
    as_json: o.AsJson = False,
) -> None:
    """Write the catalogue as a table, to edit and import."""
    from cmpwb.corrections.catalogue_edits import table_of
    from cmpwb.formats.exports.catalogue_table import write_catalogue_table

    with read_corpus(corpus, model, jobs) as layers:
        rows = list(table_of(layers.catalogue))
    write_catalogue_table(file, rows, force=force)
    if as_json:
        show_json({"file": str(file), "rows": len(rows)})
    else:
        say(f"Wrote {counted(len(rows), 'row')} to {file}.")


@app.command("import")
def import_(
    file: Annotated[Path, Argument(help="A table from `entities export`, edited.")],
    corpus: o.CorpusName,
    model: o.ModelName = None,
    jobs: o.Jobs = None,
    as_json: o.AsJson = False,
) -> None:
    """Take an edited table back. What you changed is kept for good; no review is read twice."""
    from cmpwb.corrections.catalogue_edits import take_table
    from cmpwb.formats.exports.catalogue_table import read_catalogue_table
    from cmpwb.formats.source import naming

    rows = read_catalogue_table(file)
    with read_corpus(corpus, model, jobs) as layers:
        catalogue = layers.catalogue
        with layers.editing() as edits, naming(file):
            changed = take_table(edits, catalogue, rows)
    words = f"{corpus}: {changed:,} of {counted(len(rows), 'row')} changed the catalogue."
    show_result({"rows": len(rows), "changed": changed}, words, as_json=as_json)


@app.command()
def merge(
    names: Annotated[list[str], Argument(help="Entries of the catalogue.")],
    corpus: o.CorpusName,
    into: Annotated[
        str | None, Option(metavar="NAME", help="An entry or a new name.  [default: the last name]")
    ] = None,
    model: o.ModelName = None,
    jobs: o.Jobs = None,
    as_json: o.AsJson = False,
) -> None:
    """Make several names one product, or rename one."""
    if into is None and len(names) < 2:
        raise BadParameter("Give two names, or one and --into NAME.")
    from cmpwb.corrections.catalogue_edits import find_entry, merge_names
    from cmpwb.corrections.claims import with_corrected_names

    with read_corpus(corpus, model, jobs) as layers:
        catalogue = layers.catalogue
        if not all(map(catalogue.exactly, names)):
            catalogue = with_corrected_names(layers)
        with layers.editing() as edits:
            into = find_entry(catalogue, names[-1]).name if into is None else into
            name = merge_names(edits, catalogue, names, into)
        _show_entry(layers.catalogue, name, as_json=as_json)


@app.command()
def split(
    spelling: Annotated[str, Argument(help="A spelling that is given to the wrong product.")],
    corpus: o.CorpusName,
    name: Annotated[
        str | None, Option("--as", metavar="NAME", help="What it means.  [default: itself]")
    ] = None,
    model: o.ModelName = None,
    jobs: o.Jobs = None,
    as_json: o.AsJson = False,
) -> None:
    """Take a spelling away from its product."""
    from cmpwb.corrections.catalogue_edits import split_name_off

    with read_corpus(corpus, model, jobs) as layers:
        catalogue = layers.catalogue
        with layers.editing() as edits:
            name = split_name_off(edits, catalogue, spelling, name)
        _show_entry(layers.catalogue, name, as_json=as_json)


def _show_entry(catalogue: "Catalogue", name: str, *, as_json: bool) -> None:
    from cmpwb.display.text import inert

    entry = catalogue.entries[name]
    also = f", also written {' | '.join(entry.aliases)}" if entry.aliases else ""
    words = inert(f"{entry.name}: {counted(entry.mentions, 'mention')}{also}.")
    show_result(entry._asdict(), words, as_json=as_json)


@app.command()
def reset(corpus: o.CorpusName, yes: o.Yes = False, as_json: o.AsJson = False) -> None:
    """Forget your merges, splits and imports. The product list stays."""
    from cmpwb_store.catalogue import editing
    from cmpwb_store.corpora import get_corpus

    with opened() as store:
        target = get_corpus(store, corpus)
        confirm(f"Forget your changes to the catalogue of {corpus}?", yes=yes)
        with editing(store, target) as edits:
            count = len(edits.names)
            edits.names, edits.kinds, edits.brands, edits.successors = {}, {}, {}, {}
    words = f"{corpus}: forgot what you said of {counted(count, 'spelling')}."
    show_result({"forgotten": count}, words, as_json=as_json)


@app.command("set")
def set_(
    file: Annotated[Path, Argument(help="Products: one a line, or a table of names and aliases.")],
    corpus: o.CorpusName,
    as_json: o.AsJson = False,
) -> None:
    """Replace a corpus's product list and find its mentions again. Nothing is parsed twice."""
    from cmpwb.formats.exports.entity_file import read_entities
    from cmpwb.pipeline.mentions import set_entities
    from cmpwb_store.corpora import describe_corpus, get_corpus

    entities = read_entities(file)
    with opened() as store, working() as workers:
        target = set_entities(store, get_corpus(store, corpus), entities, workers.progress)
        now = describe_corpus(store, target)
    words = f"{corpus}: {counted(len(entities), 'product')}, {counted(now['pairs'], 'pair')}."
    show_result(now, words, as_json=as_json)


@app.command()
def suggest(
    corpus: o.CorpusName,
    model: o.ModelName = None,
    top: _Top = 20,
    jobs: o.Jobs = None,
    as_json: o.AsJson = False,
) -> None:
    """List the names that are often compared and are not in the corpus's list."""
    from cmpwb.corrections.claims import linked_claims
    from cmpwb.display.text import table
    from cmpwb.reports.suggestions import suggest_entities

    with read_corpus(corpus, model, jobs) as layers:
        claims = linked_claims(layers.store, layers.corpus, layers.model)
        found = suggest_entities(claims, layers.catalogue)
    if as_json:
        show_json([suggestion._asdict() for suggestion in found])
    elif found:
        rows = ([name, f"{count:,}", example] for name, count, example in found[:top])
        show(table(None, ["name", "sentences", "for example"], rows))
    else:
        say("Every compared name is already in the list.")
