"""Making a corpus in the TUI, with the model's answers hidden."""

TEXT = "The K9 is sharper than my trusty rig and the ZX5."


async def test_mentions_are_fixed_and_pairs_labelled_blind(texts, workbench):
    cmpwb = texts("The Q3 beats the P6.", TEXT)
    cmpwb("predict", "--corpus", "mine", "--quiet")
    async with workbench(cmpwb, size=(80, 24)) as tui:
        assert "p=" in tui.text
        await tui.press("h")
        assert "p=" not in tui.text and "a>b" not in tui.text and "hidden" in tui.text
        await tui.press("5", "y", "M")
        await tui.write("add")
        await tui.write("trusty rig")
        await tui.write("R1")
        assert "R1 wins" in tui.text and "p=" not in tui.text
        await tui.press("b", "h", "1", "down", "M")
        await tui.write("delete ZX5")
        assert tui.app.subject.id == "2:4-6:26-36" and "p=" in tui.text
        await tui.press("u")
        assert len(tui.page.rows.places) == 4
    rows = cmpwb.lines("browse", "--corpus", "mine")
    said = [(row["pair"]["label"], row["pair"]["winner"]) for row in rows]
    assert said == [(1, None), (1, "b"), (None, None), (None, None)]


async def test_predicates_are_added_changed_and_deleted_blind(texts, workbench):
    cmpwb = texts(TEXT)
    async with workbench(cmpwb, size=(80, 24), blind=True) as tui:
        await tui.press("6")
        assert "greater" not in tui.text and "Press i" in tui.text
        for word in ("sharper", "trusty"):
            await tui.press("i")
            await tui.write(word)
            await tui.write("positive")
        await tui.press("end", "d", "home", "enter")
        await tui.write("greater")
        await tui.press("n", "down", "down", "enter")
        await tui.write("rig")
        assert "partly labelled" in tui.text and "Runner-up" not in tui.text
        await tui.press("y")
        assert "fully labelled" in tui.text
    record = cmpwb.json("label", 1)
    [structure] = record["structures"]
    assert (structure["type"], structure["negated"]) == ("greater", True)
    assert [role.get("start") for role in structure["roles"]] == [None, TEXT.index("rig")]
    assert "partial" not in record
