"""The depths of Why on a small screen, which pair Compare shows, and quitting."""

import json

from cmpwb.tui.dialogs import Confirm

SENTENCES = (
    "The Lumo 4 is much sharper than the Trek 300.",
    "The Snap 2 is much cheaper than the ZX5.",
    "I keep the K9 and the R20 in one bag.",
    "I keep the Q3 and the P6 in one box.",
)


def labelled(texts):
    cmpwb = texts(*SENTENCES)
    cmpwb("predict", "--corpus", "mine", "--quiet", "--jobs", 1)
    ids = [row["id"] for row in cmpwb.lines("browse", "--corpus", "mine")]
    for name, answer in zip(
        ids, (["--winner", "a"], ["--winner", "b"], ["--reject"], ["--reject"]), strict=True
    ):
        cmpwb("label", name, *answer)
    return cmpwb, ids


async def test_a_small_screen_shows_each_depth_as_explain_does(texts, workbench):
    cmpwb, ids = labelled(texts)
    printed = cmpwb.json("explain", ids[0])
    async with workbench(cmpwb, size=(80, 24)) as ui:
        await ui.press("enter")
        assert all(line in ui.text for line in cmpwb("explain", ids[0]).splitlines()[:2])
        assert printed["summary"] in ui.text and printed["reasons"][0]["reason"] in ui.text
        await ui.press("d")
        assert all(view["view"] in ui.text for view in printed["views"][:8])
        await ui.press("down", "enter")
        view = printed["views"][1]["view"]
        first = next(each for each in printed["fragments"] if each["view"] == view)
        assert f"{first['contribution']:+.3f} {view}" in ui.text and "◀" in ui.text
        await ui.press("d")
        assert "label: [ZX5] beats [Snap 2]; both have: The … is much … than the" in ui.text


async def test_compare_keeps_no_pair_that_was_chosen_for_another(texts, workbench):
    cmpwb, ids = labelled(texts)
    async with workbench(cmpwb) as ui:

        def shown():
            return [subject.id for subject in ui.page.shown.beside.subjects]

        await ui.press("enter", "D", "enter")
        assert shown() == ids[:2]
        await ui.press("right_square_bracket", "right_square_bracket")
        assert shown() == ids[2:]
        await ui.press("space", "left_square_bracket")
        assert shown() == ids[1:3]
        await ui.press("4")
        await ui.write("")
        await ui.press("3")
        assert ui.page.shown is None
        cmpwb("corpora", "delete", "mine", "--yes")
        await ui.press("ctrl+r")
        assert ui.app.pinned is None


async def test_why_explains_a_claim_by_the_reader(cmpwb, workbench):
    path = cmpwb.store.with_name("r.jsonl")
    path.write_text(json.dumps({"text": "Much quieter than my old Civic.", "product": "Mazda 3"}))
    cmpwb("ingest", path, "--corpus", "r", "--subject-column", "product")
    async with workbench(cmpwb, size=(80, 24)) as ui:
        ui.app.open_pair("1:1")
        await ui.until(lambda: "For this claim" in ui.text)
        assert "[Mazda 3] beats [Civic] on noise" in ui.text
        await ui.press("d")
        assert 'greater "quieter"' in ui.text


async def test_quitting_asks_before_it_stops_a_job(cmpwb, workbench):
    async with workbench(cmpwb) as ui:
        ui.app.start_job("Loading", ["demo"])
        await ui.pilot.press("q", "ctrl+q")
        assert isinstance(ui.page, Confirm) and "Loading is still running" in ui.text
        await ui.pilot.press("n")
        assert ui.app.job and not ui.page.is_modal and ui.app.return_code is None
        await ui.pilot.press("q", "y")
        assert ui.app.return_code == 0
