"""The app as a teacher meets it: a fresh server, and Chromium."""

import re
import tomllib
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlparse

import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHART, chromium, find_chromium, server
from layerwise.core.base.model_names import BERT, XLM_R
from layerwise.core.base.paths import ROOT
from layerwise.pages.ui.frame import PAGES

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def app():
    if not find_chromium():
        pytest.skip("needs Chromium on the PATH, or its path in CHROMIUM")
    with server() as (url, _), chromium() as browser:
        yield browser, url


@pytest.fixture
def visit(app):
    """Open a path. The test fails if the page crashes, or asks any other host for anything."""
    browser, url = app
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(120_000)
    outside, crashes = [], []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    page.route(lambda address: not address.startswith(url), refuse)
    page.on("pageerror", crashes.append)

    page.on(
        "console", lambda said: "vega" in said.location["url"].lower() and crashes.append(said.text)
    )

    def go(path, **query):
        page.goto(f"{url}/{path}?{urlencode(query)}")
        expect(page.get_by_text("Device:")).to_be_attached()
        return page

    yield go
    assert page.get_by_test_id("stException").count() == 0
    page.close()
    assert (outside, crashes) == ([], [])


def test_a_deep_link_on_a_fresh_server_and_the_menu(visit):
    page = visit("gender", lang="ru")
    expect(page.locator(".finding")).to_contain_text("feminine купила")
    page.get_by_role("link", name="Agreement").click()
    expect(page.locator(".finding")).to_contain_text("оказались stays ahead")
    page.get_by_role("tab", name="Results").click()
    expect(page.get_by_text("The languages compared on verbs")).to_be_visible()
    page.get_by_role("link", name="Overview").click()
    expect(page.locator(CHART)).to_have_count(4)


@pytest.mark.parametrize("name", [Path(page.file).stem for page in PAGES])
def test_every_view_of_every_page_by_link_and_at_phone_width(visit, name):
    page = visit("" if name == "overview" else name)
    page.set_viewport_size({"width": 390, "height": 800})
    for tab in page.get_by_role("tab").all():
        tab.focus()
        page.keyboard.press("Enter")
        expect(tab).to_have_attribute("aria-selected", "true")
        expect(page.get_by_role("tabpanel").locator("p:visible").first).to_be_visible()
        expect(page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )
        assert page.get_by_test_id("stException").count() == 0
    expect(page.locator(CHART)).to_have_count(page.get_by_test_id("stVegaLiteChart").count())
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_a_chart_downloads_as_svg_and_png(visit):
    page = visit("agreement", lang="he")
    for label, wanted in (("SVG", "היו".encode()), ("PNG", b"\x89PNG")):
        with page.expect_download() as download:
            page.get_by_role("button", name=label).first.press("Enter")
        assert wanted in download.value.path().read_bytes()


def test_an_upload_with_a_hostile_name_from_preview_to_report(visit, tiny):
    page = visit("your_data", model=tiny())
    name = "![a](b.png) <img src=c> **d**.csv"
    content = "Good;Bad;=**e**\r\nWe go.;We goes.;<img src=f>\r\nI am.;I is.;g".encode("utf-16")
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": content}
    )
    expect(page.locator(".finding")).to_contain_text("grouped by =**e**")
    page.get_by_role("button", name="Run as English").press("Enter")
    page.get_by_role("button", name="Show the result").press("Enter")
    # The preview's finding stays on the page until the result has been drawn.
    expect(page.locator(".finding", has_text="<img src=f> (n = 1)").first).to_be_visible()
    assert page.get_by_test_id("stMain").locator("img").count() == 0
    for label, wanted in (
        ("A row for each item", ",'=**e**,"),
        ("HTML report", "&lt;img src=c&gt;"),
    ):
        with page.expect_download() as download:
            page.get_by_role("button", name=label).press("Enter")
        assert wanted in download.value.path().read_text(encoding="utf-8")


def test_typing_a_sentence_and_sharing_the_link(visit, real):
    real(BERT)
    page = visit("agreement")
    sentence = "The dogs near the old gate [bark|barks] at night."
    page.get_by_role("textbox", name="Sentence").fill(sentence)
    page.keyboard.press("Enter")
    expect(page.locator(".finding")).to_contain_text(re.compile("bark (stays ahead|ends with)"))
    expect(page.locator(CHART)).to_have_count(2)
    assert parse_qs(urlparse(page.url).query)["sentence"] == [sentence]
    page.reload()
    expect(page.locator(".finding")).to_contain_text(re.compile("bark (stays ahead|ends with)"))


def test_clicking_the_heatmap_swaps_a_pair(visit):
    page = visit("word_order")
    page.locator(CHART).nth(1).get_by_label("words: garden the", exact=False).first.click()
    expect(page.locator(".legend").first).to_contain_text("The children played in the garden")
    assert parse_qs(urlparse(page.url).query)["swap"] == ["4"]
    visit("word_order").get_by_role("radio", name="garden the").press("Space")  # by keyboard
    expect(page.locator(".legend").first).to_contain_text("The children played in the garden")


def test_typed_text_stays_text(visit, tiny):
    hostile = (
        "![a](http://127.0.0.1:9/a.png) <img/src=http://127.0.0.1:9/b> **c** :smile: $d$ www.e.test"
    )
    page = visit("agreement", sentence=hostile, model=tiny())
    expect(page.get_by_role("radio", name="a](http")).to_be_visible()
    short = hostile[:32] + " **c** :smile:"
    visit("agreement", sentence=f"{short} ___ ___")
    assert short in page.get_by_test_id("stAlert").inner_text().replace("\u2060", "")
    visit("agreement", sentence=f"{hostile} [<b>x|y]", model=tiny())
    expect(page.locator(".finding")).to_contain_text("<b>x")
    assert page.get_by_test_id("stMain").locator("img, a[href*='test'], .katex").count() == 0


def test_the_server_is_private():
    settings = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())
    assert settings["server"]["address"] == "127.0.0.1"
    assert settings["browser"]["gatherUsageStats"] is False


def left_edges(elements):
    return {x.inner_text().strip(): x.bounding_box()["x"] for x in elements.all()}


def test_numbers_and_names_inside_hebrew_read_from_the_left(visit, tiny, real):
    sentence = "קראתי ב-1984 את New York Times היום"
    page = visit("pieces", lang="he", model=tiny(), sentence=sentence)
    expect(page.locator(".cuts")).to_be_visible()
    at = left_edges(page.locator(".cuts .piece"))
    assert at["N"] < at["Y"] < at["T"] < at["1"] < at["9"] < at["8"] < at["4"] < at["ב"] < at["ק"]
    real(XLM_R)
    expect(visit("tasks", sentence=sentence).locator(".analysis")).to_be_visible()
    at = left_edges(page.locator(".analysis .word"))
    assert at["היום"] < at["New"] < at["York"] < at["Times"] < at["1984"] < at["קראתי"]


def test_one_press_of_back_undoes_opening_a_wrong_item(visit, corpora, real):
    real(BERT)
    page = visit("agreement", view="results", wrong="1")
    before = page.url
    page.get_by_role("button", name="Open in Try a sentence").click()
    expect(page.locator(".finding").first).to_contain_text("does not end up ahead")
    page.go_back()
    expect(page.get_by_role("button", name="Open in Try a sentence")).to_be_visible()
    assert page.url == before


def test_the_csv_has_every_curve_and_no_toolbar_covers_it(visit):
    page = visit("word_order", swap="4")
    page.locator(CHART).first.hover()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").first.click()
    table = download.value.path().read_text(encoding="utf-8")
    assert ("in garden the" in table, "in the garden" in table) == (True, True)
