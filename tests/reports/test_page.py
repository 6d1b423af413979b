import re
import shutil

import pypdfium2
import pytest
from playwright.sync_api import expect, sync_playwright

from cmpwb.reports import drawers

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
PATIENCE = 120_000


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def address(market_store, run_on, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    run = run_on(shutil.copy(market_store, folder))
    run("report", "--corpus", "m", "--by", "brand", "--period", "year", "--out", folder / "r.html")
    return (folder / "r.html").as_uri()


@pytest.fixture
def visit(browser, address):
    """Opens the market's page, which must fetch nothing and complain of nothing."""
    requests, complaints, pages = set(), [], []

    def opened(device, **options):
        pages.append(page := browser.new_page(**device, **options))
        page.set_default_timeout(PATIENCE)
        page.on("request", lambda request: requests.add(request.url.split("#")[0]))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.goto(address)
        return page

    yield opened
    for page in pages:
        page.close()
    assert (requests, complaints) == ({address}, [])


def test_quotes_open_by_keyboard_and_keep_the_focus_and_the_clicks(visit):
    page = visit(DESKTOP)
    panel, count = page.locator("dialog[open]"), page.locator("#brief a.count").first
    page.keyboard.press("Tab")
    for key in ("Enter", "Space"):
        expect(count).to_be_focused()
        page.keyboard.press(key)
        expect(panel.locator(":scope:focus-within")).to_have_count(1)
        assert panel.locator("h4").all_inner_texts() == ["For Acme Alto: 28", "For Bolt Brio: 20"]
        for _ in range(4):
            page.keyboard.press("Tab")
            assert page.locator("main :focus").count() == 0
        page.keyboard.press("Escape")
        expect(panel).to_have_count(0)
    behind = page.locator("#brief a.count").nth(1).bounding_box()
    count.click()
    page.mouse.click(behind["x"] + 5, behind["y"] + 5)
    expect(panel).to_have_count(0)
    page.click("#ranking a >> text=Bolt Brio")
    profile = page.locator("#profiles details", has=page.locator(":target"))
    assert "Main rival: Acme Alto" in profile.inner_text()


def test_on_a_phone_the_brief_fits_and_back_closes_the_quotes(visit, address):
    page = visit(PHONE)
    assert page.locator("header").bounding_box()["height"] < 844 / 10
    assert sum(page.locator("#brief").bounding_box()[k] for k in ("y", "height")) <= 844
    panel, count = page.locator("dialog[open]"), page.locator("#topics .ahead >> text=28–0")
    count.tap()
    expect(panel.locator("li")).to_have_count(28)
    assert panel.locator("mark").first.inner_text() == "beats"
    page.go_back()
    expect(panel).to_have_count(0)
    expect(count).to_be_in_viewport()
    assert page.url == address
    count.tap()
    panel.get_by_text("Close").tap()
    expect(panel).to_have_count(0)
    page.wait_for_function("() => history.state === null")
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_quotes_open_where_scripts_do_not_run(visit):
    page = visit(PHONE, java_script_enabled=False)
    page.locator("#brief a.count").first.tap()
    expect(page.locator("dialog:visible li")).to_have_count(48)
    page.go_back()
    expect(page.locator("dialog:visible")).to_have_count(0)


def test_every_count_agrees_with_its_quotes(visit):
    page = visit(DESKTOP)
    assert page.locator("#summary svg").count() == 2 and page.locator("img").count() == 0
    assert "<img src=x> $1^$" in page.text_content("#ranking")
    assert page.evaluate("[...document.links].every(link => document.querySelector(link.hash))")
    counts = page.evaluate(
        """[...document.querySelectorAll("a.count")].map(count => [count.textContent,
            [...document.querySelectorAll(count.hash + " ol")].map(pile =>
                [pile.className, pile.children.length, pile.previousElementSibling.textContent])])
        """
    )
    assert len(counts) > 50
    for text, piles in counts:
        sizes = [int(re.search(r": (\d+)", heading)[1]) for *_, heading in piles]
        for (_, shown, heading), size in zip(piles, sizes, strict=True):
            assert shown == size or (heading.startswith("Mention") and f"{shown} shown" in heading)
        numbers = [int(number) for number in re.findall(r"\d+", text)]
        if numbers[1:]:
            results = dict(zip(("won", "lost", "level"), numbers, strict=False))
            assert {kind: n for kind, n in results.items() if n} == {p[0]: p[1] for p in piles}
        else:
            assert numbers == [sum(sizes)]
    # One review speaks of three topics, and is one game.
    page.click("#meetings tr:has-text('Brio'):has-text('Cuda') .count")
    panel = page.locator("dialog[open]")
    assert (panel.locator("li").count(), panel.locator("blockquote").count()) == (1, 3)


def test_a_printed_report_is_whole_and_its_first_sheet_is_the_brief(visit):
    page = visit(DESKTOP)
    # As many topics as the table ever has, with long names.
    page.evaluate(
        """document.querySelectorAll("#topics .grid tr").forEach(row => {
            while (row.cells.length < 13) row.append(row.cells[1].cloneNode(true));
            row.cells[12].textContent = row.rowIndex ? "999–888" : "customer service";
        })"""
    )
    findings = page.locator("#brief h3").all_inner_texts()
    profiles = page.locator("#profiles details").count()
    sheets = pypdfium2.PdfDocument(page.pdf(format="A4"))
    first, *rest = (" ".join(sheet.get_textpage().get_text_bounded().split()) for sheet in sheets)
    assert len(findings) >= 3 and all(heading in first for heading in findings)
    assert "Look first at" in first and "The evidence" not in first
    printed = " ".join(rest)
    assert printed.count("Rivals, most compared first") == profiles > 2
    assert (
        printed.replace(" ", "").count("999–888") == page.locator("#topics .grid tbody tr").count()
    )
    assert page.locator("#profiles details[open]").count() == 1


def test_quotes_are_cut_to_fit_but_not_the_briefs(market, tmp_path, monkeypatch):
    market("report", "--corpus", "m", "Alto", "Brio", "--out", "whole.html")
    monkeypatch.setattr(drawers, "BUDGET", 20_000)
    market("report", "--corpus", "m", "Alto", "Brio", "--out", "cut.html")
    whole, cut = ((tmp_path / f"{name}.html").read_text() for name in ("whole", "cut"))
    shortened = r"For Acme Alto: \d+ <small>\d shown"
    assert re.search(shortened, cut) and not re.search(shortened, whole)
    assert cut.count("<blockquote") < whole.count("<blockquote") / 2
    assert re.search(r'(?s)<dialog id="q0".*?</dialog>', cut)[0].count("<li>") == 48


def test_a_report_with_nothing_in_it_says_so(market, tmp_path):
    market("report", "--corpus", "m", "--where", "brand=none", "--out", "r.html", "--out", "r.xlsx")
    assert "There is no ranking" in (tmp_path / "r.html").read_text()
