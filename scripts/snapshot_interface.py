"""Record a release's interface: its commands and flags, its JSON fields, and its Python names.

    PYTHONPATH=CHECKOUT python scripts/snapshot_interface.py tests/release/interface-N.json

The JSON fields are those that a tour of the commands prints. The file keeps the tour, and
tests/release/test_interface.py takes it again. Run this once, on the release itself.
"""

import inspect
import json
import shlex
import sys
from collections.abc import Iterator
from contextlib import chdir
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, get_args, get_origin

from typer.main import get_command
from typer.testing import CliRunner

from workbench.cli.main import app

EXPERIMENT = 'splits = 2\n[systems.BoW]\nkernel = "bow"\n[systems.SNK]\nkernel = "snk"\n'
TEXT = '"The X2 is at least twice as sharp as the Z5 and the Q3."'
PAIR = "1:4-12:43-49"
# SAMPLES stands for the folder of sample corpora.
TOUR = f"""
ingest SAMPLES/cameras.jsonl --corpus c --limit 50 --format jsonl --parser bundled --jobs 1 --json
ingest SAMPLES/structures.jsonl --corpus s --limit 15 --no-parse --json
ingest SAMPLES/reviews.csv --corpus r --limit 25 --subject-column product --encoding utf-8 --json
entities suggest --corpus r --top 3 --json
entities set SAMPLES/products.csv --corpus r --json
parse --corpus s --all --json
train c --name best --json
train c --name paper --kernel snk --view pair-tree --size 2 --distance 2 --decay 0.5 -C 2 --json
train s --name roles --task structures --learner logistic --force --json
predict {TEXT} --model paper --subject P6 --entities SAMPLES/products.csv --json
predict --corpus c --model best --json
predict --corpus r --model best --all --json
predict --corpus s --model roles --json
predict --corpus c --model paper --scores
explain {PAIR} --model best --nearest --all --json
explain {PAIR} --with {TEXT} --kernel snk --size 2 --json
evaluate --corpus c --model best --json
evaluate --corpus s --model roles --json
report --corpus r --model best --where stars>=1 --by stars --top 5 --json
report --corpus c --model best --out report.html --force
browse --corpus c --model best --search the --sort highest --unreviewed --limit 5 --json
show {PAIR} --model best --json
label {PAIR} --accept --json
label {PAIR} --reject --json
label {PAIR} --winner b --json
label 1 --predicate 27-29 --role ground=carpet --json
label --undo --json
gram --corpus c --against c --kernel snk --no-normalize --format libsvm --out gram.txt --json
export --corpus c --out c.jsonl
export --corpus c --format svmlight-tk --view pair-tree --out trees.txt --force
ingest trees.txt --corpus t --json
train t --name trees --kernel snk --json
predict --corpus t --model trees --json
evaluate --corpus t --model trees --json
experiment --json
experiment table3 --toml
experiment small.toml --corpus c --fresh --jobs 1 --json
runs list --json
runs show 1 --json
runs errors 1 --system BoW --level pairs --measure recall --limit 2 --json
runs compare 1 1 --system BoW --against SNK --json
runs export 1 --out run.tex --force --json
runs delete 1 --yes --json
models export paper --out paper.cmpwb
models import paper.cmpwb --name copy
models show copy --json
models list --json
models delete copy --yes
info --json
corpora list --json
corpora delete t -y
cache clear --json
demo --json
""".strip().splitlines()


def commands(command: Any = None, name: str = "cmpwb") -> dict[str, dict[str, Any]]:
    """For each command, each flag, and each argument by its position."""
    command, own = command or get_command(app), {}
    for place, parameter in enumerate(sorted(command.params, key=lambda p: p.param_type_name)):
        option = parameter.param_type_name == "option"
        for flag in [*parameter.opts, *parameter.secondary_opts] if option else [f"#{place}"]:
            own[flag] = {
                "switch": option and parameter.is_flag,
                "required": parameter.required,
                "repeats": parameter.multiple or parameter.nargs == -1,
                "choices": choices(parameter.type_descriptor.annotation),
                "variable": parameter.envvar,
            }
    found = {name: own}
    for word, below in getattr(command, "commands", {}).items():
        found |= commands(below, f"{name} {word}")
    return found


def choices(annotation: Any) -> list[str]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for part in get_args(annotation) for choice in choices(part)]


def fields(value: Any, path: str = "") -> Iterator[str]:
    """Such as `.pairs[].score: number`. A null or an empty list has no type."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from fields(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from fields(inner, f"{path}[]")
    kinds = {bool: "boolean", int: "number", float: "number", str: "text"}
    yield f"{path}: {kinds[type(value)]}" if type(value) in kinds else path


def printed(line: str) -> list[str]:
    """Run a command of the tour in the current folder, and give the fields of its JSON."""
    Path("small.toml").write_text(EXPERIMENT)
    samples = str(files("sample_corpora"))
    words = ["--store", "cmpwb.db", *(w.replace("SAMPLES", samples) for w in shlex.split(line))]
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    if result.exit_code:
        raise RuntimeError(f"`cmpwb {line}` failed: {result.output}")
    lines = result.stdout.splitlines() if line.endswith("--json") else []
    if line.endswith(".jsonl"):
        lines = Path(words[-1]).read_text(encoding="utf-8").splitlines()
    return sorted({field for each in lines for field in fields(json.loads(each))} - {""})


def parameters(thing: Any) -> list[str] | None:
    """Each one's name, with `*` if it must be given by name and `=` if it may be left out."""
    try:
        listed = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return None
    return [
        "*" * (p.kind == p.KEYWORD_ONLY) + p.name + "=" * (p.default is not p.empty)
        for p in listed
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]


def names(package: str) -> dict[str, list[str] | None]:
    """What a package exports, and the public members that its own classes define."""
    module, found = import_module(package), {}
    for name in module.__all__:
        thing = getattr(module, name)
        found[name] = parameters(thing)
        for base in getattr(thing, "__mro__", ()):
            own = base.__module__.startswith(("kernels", "cmpwb"))
            members = [m for m in vars(base) if own and not m.startswith(("_", "set_"))]
            found |= {f"{name}.{m}": parameters(getattr(thing, m)) for m in members}
    kernel = module.make_kernel("snk") if "make_kernel" in found else None
    for member in ("gram", "fragments") if kernel else ():
        found[f"make_kernel().{member}"] = parameters(getattr(kernel, member))
    return found


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with TemporaryDirectory() as folder, chdir(folder):
        tour = {line: printed(line) for line in TOUR}
    snapshot = {"commands": commands(), "python": {"kernels": names("kernels")}, "tour": tour}
    Path(sys.argv[1]).write_text(json.dumps(snapshot, indent=0) + "\n")
