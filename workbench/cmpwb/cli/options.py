"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Force = Annotated[bool, Option("--force", help="Replace what is already there.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask first.")]
Blind = Annotated[bool, Option("--blind", help="Hide what the model and the file say.")]
CorpusName = Annotated[str, Option("--corpus", metavar="NAME", help="The corpus.")]
ModelName = Annotated[
    str | None,
    Option("--model", metavar="MODEL", help="A stored model, or skip-node.  [default: bundled]"),
]
Texts = Annotated[list[str] | None, Argument(help="Text, or - to read standard input.")]
StoredCorpus = Annotated[str | None, Option("--corpus", metavar="NAME", help="A stored corpus.")]
Subject = Annotated[str | None, Option(metavar="NAME", help="The product under review.")]
Where = Annotated[
    list[str] | None, Option(metavar="TEST", help="Keep reviews by a column, as in 'stars>=4'.")
]
MinProbability = Annotated[
    float | None,
    Option(min=0, max=1, metavar="P", help="Leave out less likely claims.  [default: 0.45]"),
]
EntitiesFile = Annotated[
    Path | None,
    Option(metavar="FILE", help="Products: one a line, or a table of names and aliases."),
]
ParserName = Annotated[
    str | None,
    Option("--parser", metavar="P", help="`bundled`, `stanza` (downloads), or a folder of models."),
]

Jobs = Annotated[int | None, Option(min=1, metavar="N", help="Processes.  [default: every core]")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run batches on a Dask cluster.")]
Gpu = Annotated[bool, Option("--gpu", help="Parse on a CUDA GPU.")]

Format = Annotated[
    str | None,
    Option(
        "--format",
        metavar="F",
        help="csv, tsv, xlsx, parquet, json, jsonl, text, paragraphs, conllu, coqe, trees, "
        "svmlight-tk or kelp.  [default: by name and first line]",
    ),
]
Encoding = Annotated[str | None, Option(metavar="E", help="If not UTF-8, UTF-16 or Windows-1252.")]
TextColumn = Annotated[
    list[str] | None, Option(metavar="C", help="The column of the text. Repeat it to join several.")
]

KernelName = Annotated[
    str | None,
    Option(
        "--kernel",
        metavar="K",
        help="snk, snk-lookahead, snk-lookahead-rtl, snk-linear, snk-graph, snk-smoothed, pt, spt, "
        "sst, st or bow.",
    ),
]
View = Annotated[
    str | None,
    Option(metavar="V", help="The tree that the kernel sees.  [default: the paper's pair-tree]"),
]
Size = Annotated[int | None, Option(metavar="S", help="Most nodes in a fragment.  [default: 3]")]
Distance = Annotated[int | None, Option(metavar="L", help="Longest skip.  [default: 2]")]
Decay = Annotated[float | None, Option(metavar="X", help="λ.  [default: 0.4; spt 0.2]")]
Mu = Annotated[float | None, Option(metavar="X", help="μ, for pt.  [default: 0.4; spt 0.8]")]
LeafWeight = Annotated[
    float | None, Option(metavar="X", help="A leaf's weight, for pt.  [default: 1; spt 15]")
]
Vectors = Annotated[
    str | None,
    Option(
        metavar="FILE",
        help="word2vec or GloVe text, for spt and snk-smoothed.  [default: bundled]",
    ),
]
