"""Reading experiment files, and the presets, which are such files."""

import math
import tomllib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from cmpwb.evaluation.experiments.settings import (
    DEFAULT,
    EACH,
    FIT_KEYS,
    KERNEL_KEYS,
    RECIPE,
    RULE_KEYS,
    RULES,
    Experiment,
    System,
    Table,
)
from cmpwb.pairs.recipe import GIVEN_VIEW, check_view
from cmpwb.structures.training import LEARNERS
from cmpwb_kernels import KernelError
from cmpwb_kernels.kernel import Kernel
from cmpwb_kernels.limits import MAX_DISTANCE, MAX_LEAF_WEIGHT, MAX_SIZE
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json

MAX_FILE_BYTES = 100_000
MAX_ENTRIES = 40
MAX_GRID = 1_000
MAX_SPLITS = 100
MAX_TEXT = 200
LEVELS = ("pairs", "sentences", "winner")

_FOLDER = Path(__file__).with_name("presets")
_PAPER = "tables"


class _Rule(NamedTuple):
    wanted: str
    accepts: Callable[[Any], bool]


def _whole(least: int, most: int) -> _Rule:
    wanted = f"a whole number from {least:,} to {most:,}"
    return _Rule(wanted, lambda value: type(value) is int and least <= value <= most)


def _number(least: float, most: float) -> _Rule:
    wanted = f"a number from {least:g} to {most:g}"
    return _Rule(wanted, lambda value: type(value) in (int, float) and least <= value <= most)


def _choice(*choices: str) -> _Rule:
    return _Rule(" or ".join(f'"{choice}"' for choice in choices), lambda value: value in choices)


def _axis(rule: _Rule) -> _Rule:
    wanted = f"{rule.wanted}, or a list of such"
    return _Rule(wanted, lambda value: value != [] and all(map(rule.accepts, _listed(value))))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and 0 < len(value.strip()) <= MAX_TEXT and value.isprintable()


def _several(kind: type[list[str] | Json], value: Any) -> bool:
    return isinstance(value, kind) and 0 < len(value) <= MAX_ENTRIES and all(map(_is_text, value))


_TEXT = _Rule(f"one line of up to {MAX_TEXT} characters, in quotes", _is_text)
_NAMES = _Rule(f"a list of 1 to {MAX_ENTRIES} names", lambda value: _several(list, value))
_SECTIONS = _Rule(
    f"1 to {MAX_ENTRIES} sections with plain names, as in [systems.NAME] or [tables.NAME]",
    lambda value: _several(dict, value) and all(isinstance(v, dict) for v in value.values()),
)
_SPLITTING = {
    "splits": _whole(1, MAX_SPLITS),
    "test_share": _number(0.05, 0.9),
    "folds": _whole(2, MAX_SPLITS),
    "also_train": _NAMES,
}
_TASKS = {
    "pairs": _SPLITTING | {"systems": _SECTIONS, "tables": _SECTIONS, "only": _NAMES},
    "structures": _SPLITTING | {"learner": _choice(*LEARNERS)},
    "timing": {"sentences": _whole(1, 5_000), "systems": _SECTIONS},
}
_EVERY_TASK = {"title": _TEXT, "task": _choice(*_TASKS), "seed": _whole(0, 10**9)}
_GRID = {
    "size": _whole(1, MAX_SIZE),
    "distance": _whole(1, MAX_DISTANCE),
    "decay": _number(1e-9, 1),
    "mu": _number(1e-9, 1),
    "leaf_weight": _number(1e-9, MAX_LEAF_WEIGHT),
    "window": _whole(1, 4),
    "support": _number(0, 1),
    "confidence": _number(0, 1),
    "learns": _choice("pairs", "sentences"),
    "balanced": _Rule("true or false", lambda value: isinstance(value, bool)),
    "C": _number(1e-4, 1e4),
}
_FIT_DEFAULTS: Json = {"learns": "pairs", "balanced": True, "C": [0.1, 0.3, 1, 3, 10]}
_RECIPE_DEFAULTS: Json = {"learns": "pairs", "balanced": True}
_RULE_DEFAULTS: Json = {"window": 3, "support": 0.1, "confidence": 0.6}


def presets() -> dict[str, str]:
    """Each preset's text. One table of the paper is the file of them all, narrowed by `only`."""
    texts = {path.stem: path.read_text("utf-8") for path in sorted(_FOLDER.glob("*.toml"))}
    for name in tomllib.loads(texts[_PAPER])["tables"]:
        texts[name] = f'only = ["{name}"]\n{texts[_PAPER]}'
    return texts


def experiment_text(source: str) -> str:
    """A preset by name, or a file by path."""
    known, path = presets(), Path(source)
    if source in known:
        return known[source]
    if not path.is_file():
        raise CmpwbError(
            f"{source!r} is neither a file nor a preset. The presets are: {', '.join(known)}."
        )
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise CmpwbError(f"{source} is past the limit of {MAX_FILE_BYTES:,} bytes. Shorten it.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise CmpwbError(f"{source} is not UTF-8, as TOML must be. Save it as UTF-8.") from error


def parse_experiment(text: str, source: str) -> Experiment:
    """Errors name `source`, the section and the key."""
    try:
        content = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise CmpwbError(f"{source} is not valid TOML: {error}. Mend it and run again.") from error
    task = content.get("task", "pairs")
    _check({"task": task}, _EVERY_TASK, source)
    _check(content, _EVERY_TASK | _TASKS[task], source)
    if "folds" in content and {"splits", "test_share"} & set(content):
        raise CmpwbError(f"{source}: give either folds, or splits and test_share.")
    if task != "structures" and "systems" not in content:
        raise CmpwbError(f'{source} has no system. Add [systems.NAME], with kernel = "snk".')
    systems = {
        name: _system(section, f"{source}, [systems.{name}]", timed=task == "timing")
        for name, section in content.pop("systems", {}).items()
    }
    title = content.pop("title", Path(source).stem)
    tables = []
    if task == "pairs":
        only = content.pop("only", None)
        tables = _tables(content.pop("tables", {title: {}}), only, systems, source)
        systems = {n: s for n, s in systems.items() if any(n in t.systems for t in tables)}
        title = tables[0].title if only and len(tables) == 1 else title
    return Experiment(title=title, file=text, systems=systems, tables=tables, **content)


def _check(section: Json, rules: Mapping[str, _Rule], place: str) -> None:
    for key, value in section.items():
        if key not in rules:
            raise CmpwbError(
                f"{place}: {key[:MAX_TEXT]!r} is no key here. The keys are: {', '.join(rules)}."
            )
        if not rules[key].accepts(value):
            raise CmpwbError(f"{place}: {key} must be {rules[key].wanted}.")


def _system(section: Json, place: str, *, timed: bool) -> System:
    kernel, view = section.get("kernel"), section.get("view")
    if not isinstance(kernel, str) or not _is_text(kernel):
        raise CmpwbError(f'{place} needs a kernel, such as "snk", "pt+bow", "csr" or "default".')
    vectors, digest = section.get("vectors"), None
    rules = {"kernel": _TEXT}
    defaults: Json = {}
    keys: Iterable[str] = ()
    if kernel == RULES and not timed:
        keys, defaults = (*RULE_KEYS, *FIT_KEYS), _RULE_DEFAULTS | _FIT_DEFAULTS
    elif kernel == RECIPE and not timed:
        rules |= {"views": _NAMES, "each": _choice(*EACH)}
        keys, defaults = ("size", "distance", "decay", "balanced", "C"), _RECIPE_DEFAULTS
    elif kernel != DEFAULT or timed:
        rules["view"] = rules["vectors"] = _TEXT
        _check({key: section[key] for key in rules if key in section}, rules, place)
        kernels = _kernels(System(kernel=kernel, view=view, vectors=vectors), place)
        keys = [key for key in KERNEL_KEYS if any(key in each.settings() for each in kernels)]
        digest = next((each.vectors.digest for each in kernels if each.vectors), None)
        if not timed:
            # Only a view that is the same for all its pairs can stand for a sentence.
            keys = [*keys, *(key for key in FIT_KEYS if key != "learns" or view == "bag")]
            defaults = _FIT_DEFAULTS
    if kernel != DEFAULT and not timed:
        rules["examples"] = _whole(10, 10**9)
    _check(section, rules | {key: _axis(_GRID[key]) for key in keys}, place)
    views = tuple(dict.fromkeys(section.get("views", ())))
    try:
        for name in views:
            check_view(name, 0)
    except CmpwbError as error:
        raise CmpwbError(f"{place}: {error}") from error
    given = defaults | section
    grid = {key: list(dict.fromkeys(_listed(given[key]))) for key in _GRID if key in given}
    if (points := math.prod(map(len, grid.values()))) > MAX_GRID:
        raise CmpwbError(
            f"{place}: a grid of {points:,} points is past the limit of {MAX_GRID:,}. Shorten "
            "its lists."
        )
    if timed and all(len(values) < 2 for values in grid.values()):
        raise CmpwbError(f"{place} has nothing to plot. Give it a list, as in size = [1, 2, 3].")
    return System(
        kernel=kernel,
        view=view,
        views=views,
        each=section.get("each"),
        examples=section.get("examples"),
        vectors=vectors,
        vectors_digest=digest,
        grid=grid,
    )


def _kernels(system: System, place: str) -> list[Kernel]:
    try:
        # How many trees a line has is known only with the corpus.
        given = MAX_ENTRIES if (system.view or "").startswith(GIVEN_VIEW) else 0
        parts = system.recipe({}, given).parts
    except (CmpwbError, KernelError) as error:
        raise CmpwbError(f"{place}: {error}") from error
    return [part.kernel for part in parts]


def _tables(
    sections: Json, only: list[str] | None, systems: dict[str, System], source: str
) -> list[Table]:
    tables = {}
    rules = {"title": _TEXT, "systems": _NAMES, "level": _choice(*LEVELS), "against": _TEXT}
    for name, section in sections.items():
        place = f"{source}, [tables.{name}]"
        _check(section, rules, place)
        rows = _known(section.get("systems", systems), [*systems], f"{place}: there is no system")
        if "against" in section:
            single = [row for row in rows if not systems[row].each]
            _known([section["against"]], single, f"{place}: it cannot test against")
        tables[name] = Table(**({"title": name} | section | {"systems": rows}))
    shown = _known(only or tables, list(tables), f"{source}: there is no table")
    return [tables[name] for name in shown]


def _known(names: Iterable[str], known: list[str], complaint: str) -> list[str]:
    for name in names:
        if name not in known:
            raise CmpwbError(f"{complaint} {name!r}. Choose from: {', '.join(known)}.")
    return list(dict.fromkeys(names))
