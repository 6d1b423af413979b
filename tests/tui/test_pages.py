"""Each page, driven by keys."""

import pytest
from textual.events import Key

from cmpwb.tui.dialogs import Pick

CAMERAS = {"corpus": "sample-cameras"}
BEATS = "The Lumo 4 is much sharper than the Trek 300."


def ids(demo, *options):
    rows = demo.lines("browse", "--corpus", "sample-cameras", "--limit", 0, *options)
    return [row["id"] for row in rows]


async def test_browse_searches_filters_and_sorts_as_the_command_does(demo, workbench):
    async with workbench(demo) as ui:
        assert isinstance(ui.page, Pick)
        await ui.write("cam")
        rows = ui.page.rows
        await ui.until(lambda: rows.complete)
        await ui.press("end")
        assert (rows.count, rows.row.id) == (len(ids(demo)), ids(demo)[-1])
        assert "Dependency tree" in ui.text
        await ui.press("t")
        await ui.until(lambda: "#entity" in ui.text)
        await ui.press("slash")
        await ui.write("than")
        await ui.press("s", "w")
        await ui.write("Veltrix K9")
        wanted = ids(demo, "--search", "than", "--sort", "highest", "--entity", "veltrix k9")
        assert (rows.count, rows.row.id) == (len(wanted), wanted[0])
        await ui.pilot.click(rows, offset=(5, 2))
        await ui.settle()
        assert ui.app.subject.id == wanted[2]
        await ui.press("escape", "e")
        assert rows.count == len(ids(demo, "--errors"))
        await ui.press("question_mark")
        assert "Filter by entity" in ui.text


async def test_why_sums_to_the_score_and_lists_the_pairs_with_a_fragment(demo, workbench):
    async with workbench(demo, **CAMERAS) as ui:
        row = ui.page.rows.row
        await ui.press("enter")
        reasons = ui.page.query_one("Reasons")
        explained = reasons.explanation.fragments
        total = explained.bias + sum(each.value for each in explained.contributions)
        assert total == pytest.approx(row.prediction.score, abs=1e-4)
        assert reasons.near
        worded = next(
            i for i, c in enumerate(explained.contributions) if c.fragment_id and explained.words(c)
        )
        await ui.press("d", "d", *["down"] * worded)
        assert "◀" in reasons.drawing.line(explained.contributions[worded].nodes[0]).plain
        assert reasons.sentence.lit == explained.words(explained.contributions[worded])
        await ui.press("enter")
        assert ui.app.current_mode == "browse"
        assert row.id in ui.page.holding.ids
        await ui.press("escape", "right_square_bracket")
        assert reasons.subject.id == ids(demo)[1]


async def test_compare_follows_the_kernel_and_its_settings(texts, workbench):
    cmpwb = texts(BEATS, "The Snap 2 is much cheaper than the ZX5.")
    async with workbench(cmpwb, size=(80, 24)) as ui:
        await ui.press("space", "down", "3")
        first, second = (subject.id for subject in ui.page.shown.beside.subjects)
        shared = [each for each, _ in ui.page.rows]
        await ui.press(*["down"] * next(i for i, each in enumerate(shared) if each.skipped_a))
        for tree in ui.page.trees:
            assert any("* " in tree.line(y).plain for y in range(tree.count))
            assert tree.region.right <= 80
        await ui.press("s", "L", "d")
        options = ("--size", 4, "--distance", 1, "--decay", 0.5)
        printed = cmpwb.json("explain", first, "--with", second, *options)
        assert ui.page.shown.compared.value == pytest.approx(printed["kernel"])
        await ui.press("k")
        assert "Partial Tree" in ui.text
        assert ", 0 by skipping" in ui.text


async def test_try_analyses_typed_text_and_passes_it_on(cmpwb, workbench):
    async with workbench(cmpwb) as ui:
        await ui.press("4")
        await ui.write(BEATS)
        assert "Lumo 4 beats Trek 300" in ui.text
        assert ui.page.reasons.explanation.fragments.contributions
        await ui.press("6")
        assert "[sharper]greater" in ui.text
    assert not cmpwb.store.exists()


async def test_try_answers_a_question_after_statements(cmpwb, workbench):
    async with workbench(cmpwb) as ui:
        await ui.press("4")
        await ui.write("Ann is taller than Bo. Is Bo taller than Ann?")
        assert "no: it is contradicted by premise 1" in ui.text


async def test_label_undoes_and_retrains(demo, workbench):
    queue = ids(demo, "--sort", "uncertain")
    async with workbench(demo, **CAMERAS) as ui:
        await ui.press("5", "n", "b", "a", "u")
        assert ui.page.rows.row.id == queue[2]
        assert "you have labelled 2" in ui.text
        assert ids(demo, "--sort", "uncertain", "--unreviewed") == queue[2:]
        await ui.press("r")
        await ui.write("sample-cameras")
        await ui.pilot.press("enter")
        await ui.until(lambda: ui.app.model.name == "my-pairs")
        assert ui.page.rows.row.prediction
    rows = demo.lines("browse", "--corpus", "sample-cameras", "--limit", 0, "--model", "my-pairs")
    mine = {r["id"]: r["pair"]["winner"] for r in rows if r["pair"] and r["pair"]["corrected"]}
    assert mine == {queue[0]: None, queue[1]: "b"}


async def test_structures_filters_by_type_and_corrects_a_role(texts, workbench):
    cmpwb = texts("It is the best lens in the shop.", BEATS)
    cmpwb("predict", "--corpus", "mine", "--quiet")
    async with workbench(cmpwb) as ui:
        await ui.press("6", "g")
        await ui.write("greater")
        assert all(words in ui.text for words in ("[sharper]greater", "μ_", "Runner-up"))
        await ui.press("down", "down", "enter")
        await ui.write("(none)")
        roles = cmpwb.json("show", 2)["structures"][0]["roles"]
        assert "ground" not in [role["role"] for role in roles]
        assert "]ground" not in ui.text
        await ui.press("u")
        assert "]ground" in ui.text


async def test_report_opens_onto_quotes_that_can_be_corrected(demo, workbench):
    printed = demo.json("report", "--corpus", "sample-reviews")
    async with workbench(demo, corpus="sample-reviews") as ui:
        await ui.press("7")
        assert printed["ranking"][0]["entity"] in ui.page.ranking.line(0).plain
        await ui.press("enter", "enter")
        pair = ui.page.wins[0].id
        await ui.press("n")
        assert pair not in [win.id for win in ui.page.report.wins]
        await ui.press("u")
        assert len(ui.page.report.wins) == printed["comparisons"]
        await ui.press("enter")
        assert ui.app.current_mode == "why"


async def test_report_shows_a_profile_and_takes_changes_and_an_audit(demo, workbench):
    profile = demo.json("report", "--corpus", "sample-reviews", "K9")["profile"]
    async with workbench(demo, corpus="sample-reviews") as ui:
        await ui.press("7", "slash")
        await ui.write("Veltrix K9")
        assert f"Main rival: {profile['rivals'][0]['entity']}" in ui.text
        await ui.press("v")
        assert [row.label for row in ui.page.rows] == [t["topic"] for t in profile["topics"]]
        await ui.press("v")
        assert f"from {profile['came_from'][0]['entity']}" in ui.text
        await ui.press("v")
        assert [row.label for row in ui.page.rows] == [t["topic"] for t in profile["attention"]]
        await ui.press("v")
        assert "100%┤" in ui.text and "2024" in ui.text
        await ui.press("v", "enter", "enter")
        before = ui.page.wins[0]

        def now():
            return next(win for win in ui.page.report.wins if win.id == before.id)

        await ui.press("s")
        assert (now().winner, now().loser) == (before.loser, before.winner)
        await ui.press("u", "f")
        await ui.write("aspect")
        await ui.write("strap")
        assert (now().winner, now().aspect) == (before.winner, "strap")
        await ui.press("i")
        for answer in ("R1011", "this", "Snap 2", "cat pictures", "beats"):
            await ui.write(answer)
        added = [
            (win.winner, win.loser) for win in ui.page.report.wins if win.aspect == "cat pictures"
        ]
        assert added == [("Veltrix K9", "Pellucor Snap 2")]
        await ui.press("A", "y", "n", "u", "y", "n", "escape")
        await ui.until(lambda: ui.page.report.audit == (3, 2))


async def test_an_empty_store_offers_the_samples_and_a_job_can_be_cancelled(cmpwb, workbench):
    async with workbench(cmpwb, size=(80, 24)) as ui:
        assert "Load the samples" in ui.text
        await ui.press("2", "3", "5", "y", "r", "6", "7", "1")
        await ui.pilot.press("enter")
        await ui.pilot.pause(0.3)
        assert ui.app.job.commands == (["demo"],)
        assert "x Cancel" in ui.text
        await ui.press("x")
        assert ui.app.job is None
        ui.app.start_job("Predicting", ["predict", "--corpus=absent"])
        await ui.until(lambda: ui.app.job is None)
        assert any("no corpus 'absent'" in notice.message for notice in ui.app._notifications)


async def test_awkward_text_stays_text_on_every_page(texts, workbench):
    long = " ".join(["and it focuses well in low light with the kit lens"] * 9)
    cmpwb = texts(
        f"The K9 [/b] [sic] \x1b[31m相机 is better than the ZX5 {long}.", "It came in a box."
    )
    async with workbench(cmpwb, size=(80, 24)) as ui:
        await ui.press("end")
        await ui.until(lambda: "Not parsed yet" in ui.text)
        assert "has not scored" in ui.text
        await ui.press("t")
        await ui.until(lambda: "root" in ui.text)
        cmpwb("predict", "--corpus", "mine", "--quiet")
        await ui.press("home", "ctrl+r")
        for key in "1256":
            await ui.press(key)
            assert "[sic]" in ui.text
            assert "\x1b" not in ui.text


async def test_keys_that_come_in_one_burst_go_where_they_were_meant(texts, workbench):
    cmpwb = texts(BEATS)
    async with workbench(cmpwb) as ui:

        async def burst(*keys):
            for key in keys:
                ui.app.post_message(Key(key, {"slash": "/", "enter": "\r"}.get(key, key)))
            await ui.pilot.pause(0.2)
            await ui.settle()

        await burst("slash", *"than")
        assert ui.app.listing.search == "than"
        await ui.press("enter", "g")
        await burst("enter", "enter")
        assert not ui.page.is_modal
    assert not cmpwb.lines("browse", "--corpus", "mine")[0]["pair"]["corrected"]


async def test_a_corpus_of_trees_is_browsed_and_compared(cmpwb, workbench):
    path = cmpwb.store.with_name("some.trees")
    path.write_text("+1 (a (b) (c))\n-1 (d (b) (c))\n+1 (a (b))\n-1 (d (c))\n")
    cmpwb("ingest", path, "--corpus", "trees", "--format", "trees")
    cmpwb("train", "trees", "--name", "own")
    async with workbench(cmpwb) as ui:
        await ui.until(lambda: "└─ c" in ui.text)
        await ui.press("3")
        assert "Nearest in the corpus: 3:tree" in ui.text and "[a [b]]" in ui.text
        await ui.press("1", "down", "space", "up", "3")
        assert "Pinned: 2:tree" in ui.text and "[* [b] [c]]" in ui.text
        await ui.press("2")
        assert "reads text" in ui.text
        await ui.press("m")
        await ui.write("own")
        assert "the node a" in ui.text
