"""Sliders inside a picture follow a finger, and still let it scroll the page."""

from playwright.sync_api import expect

from glassloom.figures.results import shown_once
from instruments.runtime.catalogue import find, names


def swipe(reader, start, end):
    session = reader.context.new_cdp_session(reader.page)
    session.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    for step in range(7):
        x, y = (a + (b - a) * step / 6 for a, b in zip(start, end, strict=True))
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        reader.settle()
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    reader.settle()


def test_every_slider_follows_a_finger_sideways_and_leaves_it_to_scroll(reader):
    reader.page.set_viewport_size({"width": 390, "height": 700})
    dragged = [name for name in names() if "data-drag" in shown_once(find(name), {})["drawing"]]
    assert len(dragged) >= 3
    for name in dragged:
        reader.open(f"instruments/{name}/")
        for slider in reader.figure.locator("[data-drag]:visible").all():
            slider.evaluate("(slider) => slider.scrollIntoView({ block: 'center' })")
            box = slider.bounding_box()
            left, right, y = box["x"] + 1, box["x"] + box["width"] - 1, box["y"] + box["height"] / 2
            for start, end, stop in (left, right, "max"), (right, left, "min"):
                swipe(reader, (start, y), (end, y))
                expect(slider).to_have_attribute("aria-valuenow", slider.get_attribute(f"aria-value{stop}"))
        before = reader.page.evaluate("scrollY"), reader.says()
        swipe(reader, (right, y), (right, y + 150))
        assert reader.page.evaluate("scrollY") < before[0]
        assert reader.says() == before[1]
