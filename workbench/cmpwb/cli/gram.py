"""`gram`, and the cache of kernel rows behind it."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option, Typer

from cmpwb.cli import options as o
from cmpwb.cli.session import counted, opened, say, show_json, show_result, working

cache_app = Typer(help="The cache of kernel rows.", no_args_is_help=True)


def gram(
    corpus: o.CorpusName,
    out: Annotated[Path, Option(metavar="FILE", help="Where to write the matrix.")],
    against: Annotated[
        str | None, Option(metavar="NAME", help="The corpus of the columns, for a test matrix.")
    ] = None,
    format: Annotated[
        Literal["npy", "libsvm"] | None, Option(help="[default: npy if FILE ends in .npy]")
    ] = None,
    kernel: o.KernelName = None,
    view: o.View = None,
    size: o.Size = None,
    distance: o.Distance = None,
    decay: o.Decay = None,
    mu: o.Mu = None,
    leaf_weight: o.LeafWeight = None,
    vectors: o.Vectors = None,
    normalize: Annotated[bool, Option(help="Scale so that the diagonal is 1.")] = True,
    force: o.Force = False,
    jobs: o.Jobs = None,
    as_json: o.AsJson = False,
) -> None:
    """Write the kernel matrix of a corpus's pairs, as .npy or LIBSVM precomputed text."""
    from cmpwb.formats.output.files import replacing
    from cmpwb.formats.output.matrix import write_libsvm, write_npy
    from cmpwb.pairs.recipe import KernelChoice
    from cmpwb.pipeline.mentions import ready_corpus
    from cmpwb.training.gram import corpus_gram

    choice = KernelChoice(
        kernel=kernel or "snk",
        view=view,
        size=size,
        distance=distance,
        decay=decay,
        mu=mu,
        leaf_weight=leaf_weight,
        vectors=vectors,
    )
    with opened() as store, working(jobs) as workers, replacing(out, force=force) as draft:
        corpora = [
            ready_corpus(store, name, workers.progress) for name in (corpus, against) if name
        ]
        matrix, classes = corpus_gram(store, corpora, choice, normalize=normalize, workers=workers)
        if format == "npy" or (format is None and out.suffix.lower() == ".npy"):
            write_npy(draft, matrix)
        else:
            write_libsvm(draft, matrix, classes)
    if as_json:
        show_json({"out": str(out), "rows": matrix.shape[0], "columns": matrix.shape[1]})
    else:
        say(f"Wrote {matrix.shape[0]:,} by {matrix.shape[1]:,} to {out}.")


@cache_app.command()
def clear(as_json: o.AsJson = False) -> None:
    """Empty the cache, and give its space back."""
    from cmpwb_store.kernel_cache import clear_cache, describe_cache

    with opened() as store:
        before = describe_cache(store)
        clear_cache(store)
    show_result(before, f"Cleared {counted(before['rows'], 'row')}.", as_json=as_json)
