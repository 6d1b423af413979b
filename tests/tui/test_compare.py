"""Compare, Versus, and the page that a corpus opens on."""

import json
import threading

import numba
import pytest

from cmpwb.tui.compiling import NotCompiledError, compile_apart, only_compiled

SENTENCES = (
    "The Lumo 4 is much sharper than the Trek 300 in our dark garden.",
    "I keep the K9 and the R20 in one bag.",
    "The Snap 2 is much cheaper than the ZX5.",
    "I keep the Q3 and the P6 in one box.",
)


def pair_ids(cmpwb):
    return [row["id"] for row in cmpwb.lines("browse", "--corpus", "mine")]


async def test_nearest_needs_no_prediction_and_compare_says_what_it_shows(
    texts, workbench, monkeypatch
):
    # Other tests parse these sentences too, and the process keeps their trees.
    monkeypatch.setattr("cmpwb.explanations.examples._made", {})
    cmpwb = texts(*SENTENCES)
    ids = pair_ids(cmpwb)
    async with workbench(cmpwb, size=(160, 45)) as ui:
        await ui.press("3")
        assert "Next row, as no other is parsed" in ui.text
        await ui.press("right_square_bracket", "right_square_bracket")
        assert f"Nearest in the corpus: {ids[0]}" in ui.text
        await ui.press("1", "y", "home", "2")
        reasons = ui.page.query_one("Reasons")
        assert [near.id for near in reasons.near] == [ids[2]]
        assert reasons.drawing.size.height >= 15
        assert reasons.reasons.size.height == max(reasons.reasons.count, reasons.views.count)
        await ui.press("3")
        assert f"Nearest labelled pair: {ids[2]}" in ui.text
        scores = [cmpwb.json("explain", name)["score"] for name in (ids[0], ids[2])]
        assert f"no label, model a>b {scores[0]:+.2f}" in ui.text and "label yes, model" in ui.text
        assert f"{scores[1]:+.2f}" in ui.text

        first = ui.page.shown.leads[0]
        assert len(first.fragment.nodes_a) >= 3
        assert "[the]" not in [each.text for each, _ in ui.page.rows]
        await ui.press("enter", "down")
        assert ui.page.rows[1][0] == first.inside[0] and first.inside[0].text in ui.text
        before = ui.page.trees[0].count
        await ui.press("enter", "h")
        assert ui.page.trees[0].count == before - 4 and "+4" in ui.text
        await ui.press("f")
        await ui.until(lambda: ui.page.rows.count)
        assert (ui.page.rows.count, ui.page.rows.row.id) == (2, ids[0])


def test_compiling_can_be_refused_in_one_thread():
    double = numba.njit(lambda x: 2 * x)
    with only_compiled():
        with pytest.raises(NotCompiledError):
            double(1)
        other = threading.Thread(target=double, args=(1,))
        other.start()
        other.join()
        assert double(2) == 4


async def test_other_pages_work_while_a_kernel_is_compiled(cmpwb, workbench, monkeypatch):
    from cmpwb.explanations import sharing

    (cmpwb.store.parent / "a.trees").write_text("+1 (a (b) (c))\n-1 (d (b) (c))\n")
    cmpwb("ingest", "a.trees", "--corpus", "t", "--format", "trees")
    cmpwb("train", "t", "--name", "m")
    compare_trees, release = sharing.compare_trees, threading.Event()

    def uncompiled(kernel, *trees):
        if kernel.name == "pt" and not release.is_set():
            numba.njit(lambda: 0)()
        return compare_trees(kernel, *trees)

    monkeypatch.setattr(sharing, "compare_trees", uncompiled)
    monkeypatch.setattr(
        "cmpwb.tui.pages.compare.compile_apart",
        lambda name: release.wait(120) and compile_apart(name),
    )
    async with workbench(cmpwb, model="m") as ui:

        async def see(key, words):
            await ui.pilot.press(key)
            for _ in range(2000):
                if words in ui.text:
                    return
                await ui.pilot.pause(0.05)
            pytest.fail(ui.text)

        await ui.press("3")
        await see("k", "Compiling Partial Tree")
        await see("2", "the node a")
        release.set()
        await see("3", ", 0 by skipping")


async def test_versus_lists_the_differences_with_both_models_reasons(texts, workbench):
    cmpwb = texts(*SENTENCES)
    ids = pair_ids(cmpwb)
    for name, answer in zip(ids, ("--reject", "--accept") * 2, strict=True):
        cmpwb("label", name, answer)
    cmpwb("train", "mine", "--name", "contrary", "--jobs", 1)
    for _ in ids:
        cmpwb("label", "--undo")
    async with workbench(cmpwb, size=(80, 24)) as ui:
        await ui.press("0")
        assert "Press p to score mine with bundled and skip-node" in ui.text
        await ui.press("o")
        await ui.write("contrary")
        await ui.press("p")
        await ui.until(lambda: "bundled and contrary differ on 4 of 4 pairs" in ui.text)
        assert "None of those has a label" in ui.text and "Only contrary says compared" in ui.text
        await ui.press("enter")
        assert "─ bundled ─" in ui.text and "─ contrary ─" in ui.text and "Against a" in ui.text
        first, second = (pane.explanation for pane in ui.page.reasons)
        assert first.id == second.id == ui.app.subject.id and first.score * second.score < 0
        await ui.press("y" if first.score > 0 else "n", "w")
        assert ui.page.query_one("Reasons").explanation.score == second.score
        await ui.press("escape", "escape")
        assert "Of 1 labelled, bundled is right on 1, contrary on 0" in ui.text


async def test_a_corpus_of_reviews_opens_on_its_report(texts, workbench):
    cmpwb = texts(*SENTENCES)
    path = cmpwb.store.with_name("r.jsonl")
    path.write_text(json.dumps({"text": "Much quieter than my old Civic.", "product": "Mazda 3"}))
    cmpwb("ingest", path, "--corpus", "reviews", "--subject-column", "product")
    async with workbench(cmpwb, corpus="reviews") as ui:
        await ui.until(lambda: ui.app.current_mode == "report")
        await ui.press("escape", "c")
        await ui.write("mine")
        assert ui.app.current_mode == "browse"
        await ui.press("c")
        await ui.write("reviews")
        await ui.until(lambda: ui.app.current_mode == "report")
    async with workbench(cmpwb, corpus="reviews", blind=True) as ui:
        await ui.press("down")
        assert ui.app.current_mode == "browse"
