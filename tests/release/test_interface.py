"""Every command, flag, JSON field and Python name of release 1 still works.

scripts/snapshot_interface.py made `interface-1.json` from that release. Never regenerate it.
"""

import json
import runpy
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest

HERE = Path(__file__).parent
RELEASED = json.loads((HERE / "interface-1.json").read_text())
now = SimpleNamespace(**runpy.run_path(str(HERE.parents[1] / "scripts" / "snapshot_interface.py")))


@pytest.fixture(scope="module")
def commands():
    return now.commands()


@pytest.mark.parametrize("command", RELEASED["commands"])
def test_a_command_takes_all_that_it_took_and_asks_for_no_more(commands, command):
    old, new = RELEASED["commands"][command], commands[command]
    assert set(old) <= set(new)
    for flag, then in old.items():
        assert (new[flag]["switch"], new[flag]["variable"]) == (then["switch"], then["variable"])
        assert new[flag]["repeats"] >= then["repeats"], flag
        choices = set(new[flag]["choices"])
        assert not choices or (then["choices"] and choices >= set(then["choices"])), flag
    assert all(flag in old and old[flag]["required"] for flag in new if new[flag]["required"])


def lost(line):
    printed = now.printed(line)
    paths = {field.partition(": ")[0] for field in printed}
    return [
        f"{line}: {field}" for field in RELEASED["tour"][line] if field not in {*printed, *paths}
    ]


def test_the_tour_runs_and_prints_every_field_with_its_type(cmpwb):
    assert [
        field for line in RELEASED["tour"] if line != "demo --json" for field in lost(line)
    ] == []


def test_the_demo_prints_every_field_with_its_type(demo):
    assert lost("demo --json") == []


def test_the_tour_leaves_out_no_command_that_prints_json():
    for command, flags in RELEASED["commands"].items():
        lines = [f"cmpwb {line} " for line in RELEASED["tour"] if line.endswith("--json")]
        assert "--json" not in flags or any(line.startswith(f"{command} ") for line in lines)


@pytest.mark.parametrize("package", ["kernels", "cmpwb_kernels"])
def test_every_python_name_takes_the_same_calls(package):
    if package == "kernels" and find_spec("kernels").submodule_search_locations:
        pytest.skip("another package called kernels is installed, as transformers brings")
    current = now.names(package)
    for name, then in RELEASED["python"]["kernels"].items():
        assert name in current
        if then is not None:
            ordered = [parameter.rstrip("=") for parameter in then if parameter[0] != "*"]
            assert [p.rstrip("=") for p in current[name][: len(ordered)]] == ordered, name
            old, new = ({p.strip("*="): p[-1] == "=" for p in ps} for ps in (then, current[name]))
            assert set(old) <= set(new), name
            assert all(optional >= old.get(p, True) for p, optional in new.items()), name
