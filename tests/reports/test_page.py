import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from cmpwb.reports import drawers
from cmpwb_store.claims import Claim, Party


def test_the_page_works_in_a_browser_and_fetches_nothing(market, tmp_path):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    market("report", "--corpus", "m", "--by", "brand", "--out", "r.html")
    address, requests, complaints = (tmp_path / "r.html").as_uri(), [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.goto(address)
        assert "Of 80 reviews read, 73 (91%) made a claim" in page.inner_text("#summary")
        assert (
            page.locator("#summary svg").count() == 2 and page.locator("img, script").count() == 0
        )
        assert "<img src=x> $1^$" in page.text_content("#ranking")
        assert page.evaluate(
            """[...document.querySelectorAll("a, button")].every(control =>
                control.popoverTargetElement || document.querySelector(control.hash))"""
        )
        drawer = page.locator("aside:popover-open")
        for width in (1280, 375):
            page.set_viewport_size({"width": width, "height": 800})
            page.click("nav >> text=Topics")
            page.click("#topics td.ahead >> text=28–0")
            assert drawer.locator("blockquote").count() == 28
            assert drawer.locator("mark").first.inner_text() == "beats"
            drawer.get_by_text("Close").click()
            page.click("#ranking a >> text=Bolt Brio")
            profile = page.locator("#profiles details", has=page.locator(":target"))
            assert "Acme Alto, in 48 games" in profile.inner_text()
            profile.get_by_text("20–28").click()
            assert drawer.locator("blockquote.lost").count() == 28
            page.keyboard.press("Escape")
            assert drawer.count() == 0
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            profile.locator("summary").click()
            assert not profile.locator("dl").is_visible()
    assert (requests, complaints) == ([address], [])


def test_quotes_are_cut_to_fit_and_the_page_says_so(market, tmp_path, monkeypatch):
    market("report", "--corpus", "m", "Alto", "Brio", "--out", "whole.html")
    monkeypatch.setattr(drawers, "BUDGET", 20_000)
    market("report", "--corpus", "m", "Alto", "Brio", "--out", "cut.html")
    whole, cut = ((tmp_path / f"{name}.html").read_text() for name in ("whole", "cut"))
    assert "Cut to" not in whole and re.search(r"Cut to \d of 48 quotes", cut)
    assert cut.count("<blockquote") < whole.count("<blockquote") / 3


def test_a_long_quote_is_shortened_around_its_cue():
    quote = "word " * 500 + "better than" + " more" * 500
    sides = Party("a"), Party("b")
    win = Claim("beats", 0.9, *sides, "size", "size", "better than", quote, 40, 2540)
    before, cue, after = drawers.excerpt(win)
    assert (before[:6], cue, after[-6:]) == ("… word", "better than", "more …")
    assert len(before + after) < 330


def test_a_report_with_nothing_in_it_says_so(market, tmp_path):
    market("report", "--corpus", "m", "--where", "brand=none", "--out", "r.html", "--out", "r.xlsx")
    assert "cannot give a ranking" in (tmp_path / "r.html").read_text()
