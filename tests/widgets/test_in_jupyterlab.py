"""Every control, driven by mouse and keyboard in a real JupyterLab that has no network."""

import re

import pytest
from playwright.sync_api import expect

from tests.widgets.screen import NASTY, SETUP, Screen


@pytest.fixture(scope="module")
def screen(lab):
    """Shown before a run, started, cancelled, and then run to the end. Each test needs the outcome."""
    screen = Screen(lab, lab.open("widget", SETUP))
    lab.command(screen.page, "notebook:run-all-cells")
    screen.shows("Not run yet")
    screen.button("Run").click()
    expect(screen.widget.locator(".progress")).to_be_visible()
    screen.kernel("entered.wait()")
    screen.button("Cancel").click()
    screen.shows("Stopping")
    screen.kernel("gate.set()")
    screen.shows("Cancelled")
    expect(screen.button("Cancel")).to_be_hidden()
    screen.widget.get_by_role("button", name="Run").click()
    screen.shows("How sure is that?")
    expect(screen.button("Cancel")).to_be_hidden()
    yield screen
    screen.page.close()


def test_the_widget_hides_the_static_summary(screen):
    summary = screen.page.locator(".crw-static")
    expect(summary).to_have_count(1)
    expect(summary).to_be_hidden()


def test_every_tab_and_page_opens(screen):
    screen.view("kmeans-3")
    seen = set()
    for tab in screen.widget.get_by_role("tab").all():
        screen.go(tab.inner_text())
        expect(tab).to_have_attribute("aria-selected", "true")
        expect(screen.widget.locator(".crw-page:visible")).to_have_count(1)  # made when first opened
        for page in screen.widget.locator(".widget-toggle-button:visible").all():
            body = screen.widget.locator(".crw-page:visible")
            before = None if "mod-active" in page.get_attribute("class") else body.text_content()
            page.click()
            if before:
                expect(body).not_to_have_text(before)
            expect(body.locator(".cr:visible, .cr-verdict:visible").first).to_be_visible()
            expect(screen.widget.locator(".crw-notice")).to_be_hidden()
            expect(body.get_by_text("How sure is that?")).to_be_visible()
            seen.add(page.inner_text().strip())
    assert {"Summary", "Known classes", "Vote", "Over k", "Confusion", "Consensus", "Dendrogram"} < seen
    assert screen.widget.evaluate("widget => widget.scrollWidth <= widget.clientWidth")


def test_the_map_follows_the_candidate(screen):
    screen.view("kmeans-3")
    screen.go("Verdict", "Summary")
    expect(screen.widget.locator(".crw-key button")).to_have_count(3)
    screen.select("Candidate", "ward-2")
    expect(screen.widget.locator(".crw-key button")).to_have_count(2)
    expect(screen.picture).to_have_count(0)


def test_tab_titles_stay_whole_in_a_narrow_window(screen):
    screen.widget.evaluate("widget => widget.style.width = '340px'")
    are_whole = """labels => labels.map(one => one.scrollWidth <= one.clientWidth
        && one.getBoundingClientRect().right <= one.closest(".crw").getBoundingClientRect().right)"""
    whole = screen.widget.locator(".lm-TabBar-tabLabel").evaluate_all(are_whole)
    screen.widget.evaluate("widget => widget.style.width = ''")
    assert whole == [True] * 8


def test_index_curves_and_the_vote(screen):
    screen.go("Soft", "Index over k")
    screen.select("Index", "Dunn")
    expect(screen.picture).to_have_attribute("alt", re.compile("^Dunn"))
    screen.button("Vote").click()
    voters = screen.widget.locator(".crw-voter")
    expect(voters.last).to_contain_text(NASTY)
    with screen.redrawing():
        voters.last.get_by_role("checkbox").uncheck()
    with screen.redrawing():
        voters.first.get_by_role("spinbutton").fill("5")
        voters.first.get_by_role("spinbutton").blur()
    expect(screen.widget.locator("mjx-container")).to_have_count(0)


def test_index_null_and_alpha(screen):
    screen.view("kmeans-3")
    screen.go("Hard", "Against the null")
    screen.select("Index", "Dunn")
    expect(screen.picture).to_have_attribute("alt", re.compile("Dunn of kmeans-3"))
    screen.select("Null model", "independent")
    screen.button("Draw from the null").click()
    expect(screen.picture).to_have_attribute("alt", re.compile("19 draws of the independent null"))
    with screen.redrawing():
        screen.type("α", "0.3")
    screen.type("α", "7")
    screen.shows("alpha is 7")
    screen.type("α", "0.05")
    expect(screen.widget.locator(".crw-notice")).to_be_hidden()


def test_slow_analyses_wait_for_their_buttons(screen):
    screen.view("kmeans-4")
    screen.go("ML", "Noise curve")
    screen.button("Compute the noise curve").click()
    expect(screen.picture).to_be_visible()
    expect(screen.button("Cancel")).to_be_hidden()
    screen.go("Stability", "Columns")
    screen.button("Leave out each column").click()
    screen.shows("kmeans-4 depends most on")
    expect(screen.button("Cancel")).to_be_hidden()


def test_compare(screen):
    screen.view("kmeans-3")
    screen.go("Compare")
    screen.select("Compare with", "kmeans-4")
    expect(screen.widget.locator(".crw-cross tbody td")).to_have_count(12)
    screen.select("Compare with", "ward-3")
    screen.shows("adjusted Rand index is 1.00")


def test_choose_rename_note_and_export(screen):
    screen.view("ward-4")
    screen.button("Use for the report").click()
    screen.shows("In the report")
    screen.go("Clusters", "Cards")
    screen.select("Rename", "3 ")
    screen.field("to").fill(NASTY)
    screen.field("to").press("Enter")
    expect(screen.widget.locator(".cr-card h3").last).to_contain_text(f"3 · {NASTY}")
    expect(screen.widget.locator("mjx-container, .cr-card h3 b")).to_have_count(0)

    path = screen.lab.folder / "taken.html"
    path.write_text("mine")
    screen.go("Report")
    screen.type("Title", "Four ways")
    screen.type("Note", "Costs $5 or $6.")
    screen.field("Two-page summary only").check()
    screen.field("File").fill("taken.html")
    screen.button("Export").click()
    screen.shows("already exists")
    assert path.read_text("utf-8") == "mine"
    screen.button("Replace it").click()
    expect(screen.widget.locator(".crw-notice")).to_contain_text("Written")

    report = screen.lab.context.new_page()
    report.set_content(path.read_text("utf-8"))
    for text in ("Four ways", "Costs $5 or $6.", NASTY, "ward-4"):
        expect(report.locator("body")).to_contain_text(text)
    expect(report.locator("[data-code='override']").first).to_be_visible()
    expect(report.locator("#methods")).to_have_count(0)
    report.close()
