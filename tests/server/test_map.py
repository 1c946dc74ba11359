import re

from playwright.sync_api import expect

DOT_AT = "([x, y]) => document.elementFromPoint(x, y).closest('.marker').querySelector('title').textContent"


def centre(locator):
    box = locator.bounding_box()
    return [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]


def test_every_dot_of_a_crowd_takes_its_own_click_and_none_moves(visit, page):
    view = visit("documents?id=crowd")
    expect(view.locator(".marker[transform]")).to_have_count(6)
    names = ("Warsaw", "Poland", "Łódź", "Radom")
    dots = {
        name: centre(view.locator(".marker", has_text=re.compile(f"^{name}")).locator(".dot"))
        for name in names
    }
    for name, dot in dots.items():
        page.mouse.click(*dot)
        expect(view.locator("mark.chosen")).to_have_text(name)
        expect(view.locator(".marker").last).to_contain_class("chosen")
        assert page.evaluate(DOT_AT, dot).startswith(name)


def test_the_chosen_place_is_brought_into_view(visit):
    view = visit("documents?id=crowd")
    for _ in range(4):
        view.get_by_label("Zoom in").click()
    view.locator("mark", has_text="Lima").click()
    expect(view.locator(".marker.chosen .dot")).to_be_in_viewport()


def test_the_map_follows_the_theme(visit, page):
    visit("documents?id=clinic").locator(".marker[transform]").first.wait_for()
    canvas = page.locator("canvas").element_handle()
    light = canvas.evaluate("(canvas) => canvas.toDataURL()")
    page.emulate_media(color_scheme="dark")
    page.evaluate("() => new Promise((done) => setTimeout(() => requestAnimationFrame(done), 200))")
    assert canvas.evaluate("(canvas) => canvas.toDataURL()") != light


def test_the_map_pans_zooms_and_returns(visit, page):
    view = visit("documents?id=clinic")
    markers = view.locator(".marker[transform]")

    def moved(action):
        before = markers.first.get_attribute("transform")
        action()
        expect(markers.first).not_to_have_attribute("transform", before)
        return {
            each.locator("text").first.text_content(): float(
                re.findall(r"[-\d.]+", each.get_attribute("transform"))[0]
            )
            for each in markers.all()
        }

    def drag():
        box = view.locator(".map").bounding_box()
        page.mouse.move(box["x"] + 50, box["y"] + 90)
        page.mouse.down()
        page.mouse.move(box["x"] + 130, box["y"] + 90)
        page.mouse.up()

    dragged = moved(drag)
    fitted = moved(lambda: view.locator(".map").press("0"))
    zoomed = moved(view.get_by_label("Zoom in").click)
    assert fitted["Kampala"] < fitted["Kisumu"]
    assert round(dragged["Kisumu"] - fitted["Kisumu"]) == 80
    assert round((zoomed["Kisumu"] - zoomed["Kampala"]) / (fitted["Kisumu"] - fitted["Kampala"]), 1) == 2
