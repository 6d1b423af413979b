"""`info`, `export` and `corpora`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from cmpwb.cli import options as o
from cmpwb.cli.models import show_models
from cmpwb.cli.session import confirm, counted, opened, say, session, show, show_json, working

if TYPE_CHECKING:
    from cmpwb_store.records import Json

app = Typer(help="List and delete corpora.", no_args_is_help=True)


def info(as_json: o.AsJson = False) -> None:
    """Say what the store holds."""
    from cmpwb_store.corpora import describe_corpus, list_corpora
    from cmpwb_store.kernel_cache import describe_cache
    from cmpwb_store.models import list_models

    with opened() as store:
        corpora = [describe_corpus(store, corpus) for corpus in list_corpora(store)]
        models, cache = list_models(store), describe_cache(store)
    if as_json:
        show_json(
            {
                "store": str(session.store),
                "corpora": corpora,
                "models": models,
                "kernel_cache": cache,
            }
        )
    elif corpora or models:
        _show_corpora(corpora)
        show_models(models)
        show(f"Kernel cache: {counted(cache['rows'], 'row')}, {cache['bytes'] / 1e6:,.0f} MB.")
    else:
        say(f"There is nothing in {session.store} yet. Try `cmpwb demo` or `cmpwb ingest`.")


def export(
    corpus: o.CorpusName,
    out: Annotated[Path, Option(metavar="FILE", help="Where to write; - is standard output.")],
    format: Annotated[
        str | None,
        Option(
            metavar="F",
            help="jsonl, conllu, csv, xlsx, trees, svmlight-tk, kelp or reviews.  "
            "[default: by name]",
        ),
    ] = None,
    view: o.View = None,
    force: o.Force = False,
    jobs: o.Jobs = None,
) -> None:
    """Write a corpus with its gold labels and your corrections. `predict` writes predictions."""
    from cmpwb.corpora import export as stage
    from cmpwb.pairs.recipe import KernelChoice
    from cmpwb.pipeline.mentions import ready_corpus

    chosen = KernelChoice(kernel="snk", view=view).recipe().views[0]
    form = (format or out.suffix[1:] or "jsonl").lower()
    with opened() as store, working(jobs) as workers:
        target = ready_corpus(store, corpus, workers.progress)
        stage.export(store, target, form, out, view=chosen, force=force, workers=workers)
    if str(out) != "-":
        say(f"Wrote {out}.")


@app.command("list")
def list_(as_json: o.AsJson = False) -> None:
    """List the corpora."""
    from cmpwb_store.corpora import describe_corpus, list_corpora

    with opened() as store:
        corpora = [describe_corpus(store, corpus) for corpus in list_corpora(store)]
    if as_json:
        show_json(corpora)
    else:
        _show_corpora(corpora)


@app.command()
def delete(name: Annotated[str, Argument(help="The corpus.")], yes: o.Yes = False) -> None:
    """Delete a corpus, with its predictions and corrections. Models trained on it stay."""
    from cmpwb_store.corpora import delete_corpus, describe_corpus, get_corpus

    with opened() as store:
        corpus = get_corpus(store, name)
        held = describe_corpus(store, corpus)
        contents = " and ".join(counted(held[f"{n}s"], n) for n in ("sentence", "correction"))
        confirm(f"Delete {name!r}, with {contents}?", yes=yes)
        delete_corpus(store, corpus)
    say(f"Deleted {name}.")


def _show_corpora(corpora: list[Json]) -> None:
    from cmpwb.display.text import table

    counts = ("documents", "sentences", "parsed", "pairs", "labelled", "corrections")
    rows = ([c["name"], *(f"{c[key]:,}" for key in counts), c["parser"]] for c in corpora)
    show(table(None, ["corpus", *counts, "parser"], rows))
