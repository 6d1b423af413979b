"""What a model learned and the search by tree, in the TUI and in the commands that mirror it."""

import asyncio
import json
import shutil
import threading
from pathlib import Path

import pytest

from cmpwb.explanations.patterns import literal
from cmpwb_store.errors import CmpwbError

# Each with its label.
WORDINGS = (
    ("{} is far better than {}", 1),
    ("{} came with the {}", 0),
    ("{} seems better than {}", 0),
)
NAMES = ("K9", "ZX5", "Q7", "M3")


def record(number, wording, label):
    a, b = NAMES[number % 4], NAMES[(number + 1 + number // 4 % 3) % 4]
    text = wording.format(a, b)
    mentions = [{"start": 0, "end": len(a)}, {"start": len(text) - len(b), "end": len(text)}]
    return {"text": text, "mentions": mentions, "pairs": [{"a": 0, "b": 1, "label": label}]}


@pytest.fixture(scope="module")
def taught_store(tmp_path_factory, run_on):
    """The model `m` has seen "better than" only in comparisons, and `new` has it in others too."""
    run = run_on(tmp_path_factory.mktemp("taught") / "cmpwb.db")
    for name, wordings in (("old", WORDINGS[:2]), ("new", WORDINGS)):
        path = run.store.with_name(f"{name}.jsonl")
        records = (record(n, *each) for each in wordings for n in range(6))
        path.write_text("".join(json.dumps(each) + "\n" for each in records))
        run("ingest", path, "--corpus", name, "--jobs", 1)
    run("train", "old", "--name", "m", "--jobs", 1)
    run("predict", "--corpus", "new", "--model", "m", "--jobs", 1)
    return run.store


@pytest.fixture
def taught(cmpwb, taught_store):
    shutil.copy(taught_store, cmpwb.store)
    return cmpwb


def test_a_models_file_alone_says_what_it_learned(taught, run_on):
    taught("models", "export", "m", "--out", "m.cmpwb")
    elsewhere = run_on(Path("elsewhere.db"))
    elsewhere("models", "import", "m.cmpwb")
    lines = elsewhere.lines("models", "fragments", "m", "--limit", 0)
    by_name = {(line["view"], line["fragment"]): line for line in lines}
    than, came = by_name["between-words", "[than]"], by_name["zones", "[=with]"]
    assert (than["compared"], than["other"], than["weight"] > 0) == (6, 0, True)
    assert (came["compared"], came["other"], came["weight"] < 0) == (0, 6, True)
    assert ("between-words", "[#a]") not in by_name
    effects = [line["effect"] for line in lines]
    assert effects == sorted(effects, reverse=True)
    flags = ("--view", "between-words", "--skips", "--size", 2)
    kept = elsewhere.lines("models", "fragments", "m", *flags)
    assert "[#a [* [far]]]" in [line["fragment"] for line in kept]
    assert all("*" in line["fragment"] and line["view"] == "between-words" for line in kept)


def test_each_count_in_a_corpus_is_what_a_search_finds(taught):
    lines = taught.lines("models", "fragments", "m", "--corpus", "new", "--limit", 0)
    for line in {(line["view"], line["skips"]): line for line in lines}.values():
        sought = ("--containing", literal(line["fragment"]), "--view", line["view"])
        rows = taught.lines("browse", "--corpus", "new", "--model", "m", *sought)
        labels = [row["pair"]["label"] for row in rows]
        assert (labels.count(1), labels.count(0)) == (line["compared"], line["other"]), line
    worst = taught.lines("models", "fragments", "m", "--corpus", "new", "--sort", "misleading")
    assert all(line["weight"] > 0 and line["misled"] for line in worst)
    assert {line["fragment"]: line["misled"] for line in worst}["[=than]"] == 6


def test_a_parsed_pair_is_found_without_a_prediction(taught):
    browse = ("browse", "--corpus", "old", "--containing")
    rows = taught.lines(*browse, "[*er [than [#entity]]]", "--limit", 4)
    assert "6 pairs. Compared: 100% of 6 labelled." in taught.stderr
    lit = [[r["text"][w["start"] : w["end"]] for w in r["match"]["words"]] for r in rows]
    assert lit == [["better", "than", row["text"].split()[-1]] for row in rows] and len(rows) == 4
    assert len(taught.lines(*browse, "[with [* [#b]]]", "--view", "between-words")) == 6
    assert not taught.lines(*browse, "[linked]", "--view", "verdict")
    assert "12 pairs had no tree" in taught.stderr
    with pytest.raises(CmpwbError, match="no view"):
        taught(*browse, "[a]", "--view", "leaves")


def test_an_older_file_is_ranked_by_weight_or_on_a_corpus(taught):
    folder = Path(__file__).parents[1] / "release"
    taught("models", "import", folder / "format-1" / "best.cmpwb")
    lines = taught.lines("models", "fragments", "best")
    assert "by raw weight" in taught.stderr and {line["compared"] for line in lines} == {None}
    weights = {(line["view"], line["fragment"]): line["weight"] for line in lines}
    counted = taught.lines("models", "fragments", "best", "--corpus", "old", "--limit", 0)
    both = [line for line in counted if (line["view"], line["fragment"]) in weights]
    assert both and all(line["weight"] == weights[line["view"], line["fragment"]] for line in both)
    taught("models", "import", folder / "format-2" / "trees.cmpwb")
    with pytest.raises(CmpwbError, match="pt keeps whole training trees"):
        taught("models", "fragments", "trees")


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_keys_lead_from_a_fragment_to_the_pairs_that_it_misled(taught, workbench, size):
    async with workbench(taught, size, corpus="new", model="m") as tui:
        await tui.press("9")
        assert "By effect on 12 training pairs" in tui.text and "9 Learned" in tui.text
        await tui.press("k")
        assert "*" in tui.page.fragment.text and "(skipped)" in tui.text
        await tui.press("k", "e")
        fragment = tui.page.fragment
        assert "6 misled" in tui.text and tui.page.rows.row.wrong
        await tui.press("f")
        assert tui.page.rows.count == fragment.here.inside + fragment.here.outside
        assert "◀" in tui.text and "Compared: " in tui.text
        await tui.press("escape")
        assert tui.page.fragment == fragment


async def test_the_models_list_shows_while_another_page_holds_up_the_counts(taught, workbench):
    async with workbench(taught, corpus="new", model="m") as tui:
        busy = threading.Event()
        tui.app._lanes["model"].submit(busy.wait, 120)
        await tui.pilot.press("9")
        async with asyncio.timeout(120):
            while "Counting them in new…" not in tui.text:
                await tui.pilot.pause(0.02)
        await tui.pilot.press("down")
        chosen = tui.page.fragment
        assert chosen.trained and not chosen.here
        busy.set()
        await tui.settle()
        assert tui.page.fragment[:2] == chosen[:2] and tui.page.fragment.here
        assert "Counting" not in tui.text


async def test_a_typed_pattern_narrows_browse_beside_its_other_filters(taught, workbench):
    async with workbench(taught, (80, 24), corpus="new", model="m") as tui:
        await tui.press("f", *"[b*r", "enter")
        assert "never closed" in tui.text
        await tui.press("f")
        await tui.write("[better [than]]")
        assert "12 pairs. Compared: 50% of 12 labelled, 100% of 12 predicted." in tui.text
        await tui.press("e")
        assert "6 pairs. Compared: 0% of 6 labelled" in tui.text
        await tui.press("h")
        assert "Compared:" not in tui.text
        await tui.press("h", "escape")
        assert tui.page.rows.count == 18 and "any view" not in tui.text


async def test_a_corpus_of_trees_has_lessons_for_each_class(cmpwb, workbench):
    path = cmpwb.store.with_name("some.trees")
    path.write_text("cat (a (b [/b]))\ndog (a (b d))\nowl (e (b d))\n" * 2)
    cmpwb("ingest", path, "--corpus", "trees", "--format", "trees")
    cmpwb("train", "trees", "--name", "own")
    lines = cmpwb.lines("models", "fragments", "own", "--corpus", "trees", "--limit", 0)
    (owl,) = (line for line in lines if line["fragment"] == "[e]")
    assert (owl["class"], owl["compared"], owl["other"]) == ("owl", 2, 0)
    async with workbench(cmpwb, model="own") as tui:
        await tui.press("9")
        assert 'cat: "[/b]"' in tui.text
        await tui.press("1", "f")
        await tui.write("[a [* [*/b*]]]")
        assert "2 pairs." in tui.text and "[/b] ◀" in tui.text
