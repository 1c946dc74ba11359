import pytest
from playwright.sync_api import expect


@pytest.fixture
def device():
    return {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}


def test_after_a_tap_the_word_its_dot_and_its_details_are_in_view(visit, page):
    view = visit("documents")
    view.get_by_role("searchbox").fill("2021-05-04")
    view.locator("a.item", has_text="clinic is IN Kisumu").tap()
    for target in (
        view.locator("mark.place", has_text="Kampala"),
        view.locator(".findings .row", has_text="visited").last,
    ):
        target.tap()
        for shown in ("mark.chosen", ".marker.chosen .dot", ".inspector h3"):
            expect(view.locator(shown).last).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    view.get_by_role("link", name="All documents").tap()
    expect(view.get_by_role("searchbox")).to_be_in_viewport()


def test_the_next_part_opens_at_its_beginning(visit):
    view = visit("documents?id=long")
    view.locator("mark.place").last.scroll_into_view_if_needed()
    view.locator(".parts").get_by_role("button", name="Next").tap()
    expect(view.locator(".parts")).to_contain_text("2 of 2")
    expect(view.locator("mark.place").first).to_be_in_viewport()


def test_a_pinch_zooms_the_map(visit, page):
    view = visit("documents?id=clinic")
    dots = [
        view.locator(".marker[transform]", has_text=name).locator(".dot") for name in ("Kampala", "Kisumu")
    ]

    def apart():
        page.evaluate("() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return dots[1].bounding_box()["x"] - dots[0].bounding_box()["x"]

    dots[0].wait_for()
    before, box = apart(), view.locator(".map").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    session = page.context.new_cdp_session(page)
    for kind, reach in (("touchStart", 40), ("touchMove", 46), ("touchMove", 52)):
        fingers = [{"x": x - reach, "y": y}, {"x": x + reach, "y": y}]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert apart() / before == pytest.approx(52 / 40, abs=0.05)
