import asyncio

from cmpwb.tui.app import WorkbenchApp


async def until(pilot, ready):
    async with asyncio.timeout(120):
        while not ready():
            await pilot.pause(0.05)


async def opened(pilot):
    pilot.app.action_go("experiments")
    await until(pilot, lambda: getattr(pilot.app.screen, "found", None))
    return pilot.app.screen


async def test_a_figure_leads_to_its_errors(lab):
    app = WorkbenchApp(lab.store, corpus="cameras")
    expected = lab.json("runs", "errors", 1, "--system", "CSR", "--measure", "recall")
    async with app.run_test(size=(80, 24)) as pilot:
        page = await opened(pilot)
        await pilot.press("enter", "left")
        await until(pilot, lambda: page.found == expected)
        await pilot.press("escape")
        assert page.catalogue.has_focus
        await pilot.press("enter", "b")
        assert app.current_mode == "browse"
        assert app.listing.among == tuple(error["id"] for error in expected)
        app.action_go("experiments")
        await pilot.pause()
        await pilot.press("enter", "enter")
        assert app.current_mode == "why"
        assert app.subject.sentence.pair_id(app.subject.pair) == expected[0]["id"]


async def test_an_experiment_is_set_up_checked_run_and_another_cancelled(lab):
    app = WorkbenchApp(lab.store, corpus="cameras")
    async with app.run_test(size=(130, 40)) as pilot:
        page = await opened(pilot)
        await pilot.press("s")
        editor = app.screen
        editor.area.text = '[systems.X]\nkernel = "svm"'
        await pilot.press("ctrl+r")
        assert "no kernel 'svm'" in str(editor.complaint.content)
        editor.area.text = 'splits = 2\n[systems.X]\nkernel = "bow"'
        await pilot.press("ctrl+r")
        await until(pilot, lambda: page.run and page.run.id == 2)
        await until(pilot, lambda: page.figures.errors and page.figures.errors["system"] == "X")

        await pilot.press("end", "enter")
        await until(pilot, lambda: app.job and app.job.stage == "Running")
        await pilot.press("x")
        await until(pilot, lambda: "table7 cameras (unfinished)" in page.entries[0].line().plain)
