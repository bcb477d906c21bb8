"""What the chapters invite a reader to try."""

from playwright.sync_api import expect


def test_the_first_cut_shows_the_forecast_on_a_phone(reader):
    reader.page.set_viewport_size({"width": 390, "height": 844})
    reader.open("")
    reader.page.locator("a.phrase").first.click()
    reader.settle()
    expect(reader.figure.locator(".narrow .tab[data-select='stage=5']")).to_be_in_viewport(ratio=1)


def test_presets_that_differ_only_in_a_view_are_told_apart(reader):
    reader.open("chapters/attention/")
    reader.figure = reader.page.locator("#figure-scale")
    reader.click("[data-preset='1']")
    expect(reader.figure.locator("[data-preset][aria-pressed=true]")).to_have_text(["64 numbers"])


def test_switches_survive_a_change_to_pocket(warm):
    warm.open("chapters/order/")
    warm.click("text=A bag of tiles")
    warm.type("my cat ate your big fish")
    warm.click("[data-do=small]")
    assert "no vector changes" in warm.says()


def test_a_long_text_does_not_push_its_box_off_the_screen(warm):
    warm.open("instruments/attention-matrix/", model="pocket", text="Owls hunt")
    box = warm.input("text")
    box.scroll_into_view_if_needed()
    before, drawn = box.bounding_box()["y"], warm.figure.locator(".drawing").bounding_box()["height"]
    warm.type("owls hunt at night " * 40)
    assert warm.figure.locator(".drawing").bounding_box()["height"] > drawn + 100
    assert abs(box.bounding_box()["y"] - before) < 30
