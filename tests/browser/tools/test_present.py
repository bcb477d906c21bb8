"""Present mode: every slide fits a projector, and a teacher can drive it."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PROJECTORS = [(1280, 720), (1024, 768)]

# What is wrong with the slide on the screen.
FAULTS = """() => {
  const slide = document.querySelector(".slide");
  const faults = [];
  for (const part of [document.documentElement, slide, document.querySelector(".deck > nav")]) {
    if (part.scrollHeight > part.clientHeight || part.scrollWidth > part.clientWidth) faults.push("scrolls");
  }
  const shown = (selector) => [...slide.querySelectorAll(selector)].filter((part) => part.checkVisibility());
  const box = (part) => part.getBoundingClientRect();
  const within = (a, b) =>
    Math.min(a.left - b.left, b.right - a.right, a.top - b.top, b.bottom - a.bottom) > -1;
  const apart = (a, b) =>
    Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) < 1;
  for (const part of shown(".words *, .ask, .ask *, .settings > *, .messages > *, .curtain *, .readout")) {
    if (box(part).height && !within(box(part), box(slide))) faults.push(`${part.localName} is off the slide`);
  }
  // An enlarged drawing is cropped to one panel, which must be whole.
  const enlarged = document.querySelector("[data-run=enlarge]").ariaPressed === "true";
  const whole = shown(".panel").some((panel) => within(box(panel), box(panel.closest(".stage"))));
  if (enlarged && !whole) faults.push("the enlarged panel is cut off");
  const drawn = (selector) => (enlarged ? [] : shown(selector));
  const drawings = drawn(".drawing, .drawing svg:not(svg svg)");
  for (const part of [...drawings, ...shown(".messages > *, .curtain *")]) {
    if (!within(box(part), box(part.closest(".stage")))) faults.push(`${part.localName} is cut off`);
  }
  for (const drawing of drawn(".drawing")) {
    if (!shown(".readout, .ask").every((part) => apart(box(part), box(drawing)))) faults.push("overlaps");
    const filled = Math.max(box(drawing).width / innerWidth, box(drawing).height / innerHeight);
    const title = box(slide.querySelector(".heading"));
    if (!shown(".readout, .ask, .drawing").every((part) => apart(title, box(part)))) faults.push("no title");
    if (filled < 0.5) faults.push("the drawing is small");
  }
  for (const words of shown(".words :is(p:not(.kicker, .lede), li, summary), .readout")) {
    const size = parseFloat(getComputedStyle(words).fontSize);
    if (size < (words.matches(".readout") ? 26 : 30)) faults.push(`type of ${size} px`);
  }
  const asks = slide.querySelector(".curtain p")?.checkVisibility({ visibilityProperty: true });
  if (slide.querySelector(".cover") && !asks) faults.push("a covered figure asks no question");
  return faults.map((fault) => `${slide.ariaLabel}: ${fault}`);
}"""

# Presses Page Down to the end, and checks each screen, answers and outcomes included.
WALK = f"""() => {{
  const [deck, seen] = [document.querySelector(".deck"), {{faults: [], figures: [], text: ""}}];
  const slide = deck.querySelector(".slide");
  for (let last = ""; ; ) {{
    const view = slide.querySelector(".drawing")?.style.cssText;
    const now = slide.ariaLabel + deck.className + slide.querySelector("details")?.open + view;
    if (now === last) return seen;
    last = now;
    seen.faults.push(...({FAULTS})());
    seen.figures.push(slide.querySelector("figure")?.id);
    seen.text += slide.querySelector(".words")?.textContent ?? "";
    slide.dispatchEvent(new KeyboardEvent("keydown", {{key: "PageDown", bubbles: true}}));
  }}
}}"""


def present(reader, chapter="attention", slide=1, size=PROJECTORS[0]):
    reader.page.set_viewport_size({"width": size[0], "height": size[1]})
    reader.page.emulate_media(reduced_motion="reduce")
    reader.open(f"chapters/{chapter}/?slide={slide}")
    expect(reader.page.locator(".slide")).to_be_visible()
    reader.page.evaluate("() => document.fonts.ready")
    reader.figure = reader.page.locator(".slide figure")
    return reader.page


def number(page):
    return int(page.locator("[data-run=menu]").inner_text().split("/")[0])


def advance_to(page, selector):
    page.evaluate(
        """(selector) => {
          for (let n = 0; n < 99 && !document.querySelector(`.slide ${selector}`); n++) {
            document.querySelector("[data-run=next]").click();
          }
        }""",
        selector,
    )
    expect(page.locator(f".slide {selector}").first).to_be_attached()
    return number(page)


def uncover_first_figure(page):
    here = advance_to(page, "figure")
    page.get_by_role("button", name="Show the outcome").click()
    return here


def faults(page):
    page.evaluate("async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame); }")
    return page.evaluate(FAULTS)


def squeezed(text):
    return "".join(text.split())


@pytest.mark.parametrize("size", PROJECTORS, ids=str)
def test_every_slide_of_every_chapter_fits_and_nothing_is_lost(regular, site, size):
    chapters = sorted(folder.name for folder in (site / "chapters").iterdir())
    assert len(chapters) >= 14
    for chapter in chapters:
        page = present(regular, chapter, size=size)
        figures = page.locator("main > figure").evaluate_all("(all) => all.map((figure) => figure.id)")
        prose = page.locator(
            "main > :is(p:not(.for-class), ul), main > :is(.box:not(.challenge), .note) > p:not(.kicker)"
        )
        paragraphs, deeper = prose.all_text_contents(), page.locator(".deeper > p").all_text_contents()
        seen = page.evaluate(WALK)
        assert seen["faults"] == [], chapter
        assert list(dict.fromkeys(filter(None, seen["figures"]))) == figures
        text = squeezed(seen["text"])
        for sentence in (part for words in paragraphs for part in re.split(r"[.?!:\n]", words)):
            assert squeezed(sentence) in text, chapter
        assert squeezed(max(deeper, key=len)) not in text


@pytest.mark.parametrize("size", PROJECTORS, ids=str)
def test_a_live_figure_still_fits_after_a_preset_an_error_and_its_controls(regular, size):
    page = present(regular, size=size)
    uncover_first_figure(page)
    before = regular.says()
    regular.click("[data-preset='1']")
    assert regular.says() != before
    assert faults(page) == []
    page.get_by_role("button", name="Controls").click()
    expect(regular.input("layer")).to_be_visible()
    assert faults(page) == []
    regular.type("word " * 1200)
    expect(regular.figure.get_by_role("alert")).to_contain_text("characters")
    assert faults(page) == []


def test_a_long_text_of_ones_own_runs_and_fits(regular):
    page = present(regular)
    uncover_first_figure(page)
    regular.click("[data-preset='2']")
    regular.type("The little red hen found some seeds and asked her friends for help. " * 6)
    if regular.figure.locator(".offer").is_visible():
        regular.click("[data-do=accept]")
    expect(regular.figure).to_have_attribute("data-source", "live")
    assert faults(page) == []


def test_keys_move_on_but_are_never_taken_from_a_control(regular):
    page = present(regular)
    for key, slide in [("ArrowRight", 2), ("Space", 3), ("PageDown", 4), ("ArrowLeft", 3), ("PageUp", 2)]:
        page.keyboard.press(key)
        assert number(page) == slide
        assert page.url.endswith(f"?slide={slide}")
    here = uncover_first_figure(page)
    for control in ["textarea", "svg [role=button] >> visible=true"]:
        regular.figure.locator(control).first.focus()
        for key in ["ArrowRight", "ArrowLeft", "Home", "End"]:
            page.keyboard.press(key)
            assert number(page) == here
    regular.figure.locator("[data-preset='1']").press("Space")
    expect(regular.figure.locator("[data-preset='1']")).to_have_attribute("aria-pressed", "true")
    regular.input("text").press("Escape")
    assert number(page) == here
    regular.input("text").press("PageDown")
    assert number(page) == here + 1


@pytest.mark.parametrize(("key", "large"), [("PageDown", True), ("PageUp", False), ("ArrowRight", True)])
def test_a_clicker_puts_the_qr_code_away_and_stays_on_the_slide(regular, key, large):
    page = present(regular)
    here = uncover_first_figure(page)
    page.keyboard.press("s")
    page.get_by_label("Link", exact=True).press("ArrowLeft")
    page.get_by_label("Light class link").check()
    if large:
        page.get_by_role("button", name="Show it large").click()
    expect(page.locator("dialog")).to_have_count(1 + large)
    page.keyboard.press(key)
    expect(page.locator("dialog")).to_have_count(0)
    assert number(page) == here
    page.keyboard.press("PageUp")
    assert number(page) == here - 1


def test_a_sideways_swipe_moves_on(regular):
    page = present(regular, slide=2)
    touch = page.context.new_cdp_session(page)
    for across, down, slide in [(-200, 10, 3), (200, 0, 2), (-20, 0, 2), (-80, 200, 2)]:
        for kind, share in [("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)]:
            points = [{"x": 600 + across * share, "y": 100 + down * share}]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        assert faults(page) == []
        assert number(page) == slide


def test_an_outcome_stays_hidden_through_changes_until_it_is_shown(regular):
    page = present(regular)
    here = uncover_first_figure(page)
    outcome = regular.figure.locator(".readout, .drawing").locator("visible=true")
    page.keyboard.press("h")
    regular.click("[data-preset='1']")
    expect(outcome).to_have_count(0)
    expect(page.locator(".curtain")).to_contain_text("how many of its hundred points")
    page.keyboard.press("PageDown")
    expect(outcome).to_have_count(2)
    assert number(page) == here

    present(regular, "words-pictures-sounds")
    advance_to(page, "figure")
    expect(outcome).to_have_count(0)
    page.get_by_role("button", name="Show the outcome").click()
    expect(outcome).to_have_count(2)


def test_enlarge_gives_one_panel_the_room(regular):
    page = present(regular)
    advance_to(page, "#figure-steps")
    panel = regular.figure.locator(".panel").nth(1)
    small = panel.bounding_box()
    page.keyboard.press("e")
    page.keyboard.press("e")
    large = panel.bounding_box()
    assert large["height"] > 1.5 * small["height"]
    assert large["y"] > 0
    assert large["y"] + large["height"] < 720


def test_a_clicker_shows_each_panel_of_a_crowded_figure(regular):
    page = present(regular)
    here = advance_to(page, "#figure-steps")
    for panel in regular.figure.locator(".panel").all():
        page.keyboard.press("PageDown")
        assert number(page) == here
        expect(panel).to_be_in_viewport(ratio=0.99)
        assert panel.bounding_box()["width"] > 480
    page.keyboard.press("PageDown")
    assert number(page) == here + 1


def test_a_plans_links_drive_one_other_tab_and_keep_it_in_full_screen(windowed):
    windowed.open("teaching/attention-square/")
    steps = windowed.page.locator(".lesson-step")
    with windowed.context.expect_page() as opened:
        steps.get_by_role("link", name="still covered").click()
    slides = opened.value
    expect(slides.get_by_role("button", name="Show the outcome")).to_be_visible()
    slides.get_by_role("button", name="Full screen").click()
    slides.wait_for_function("() => document.fullscreenElement")
    steps.get_by_role("link", name="the row for was").click()
    expect(slides.locator(".slide .readout")).to_contain_text("was gives")
    expect(slides.locator(".slide .readout")).to_be_visible()
    assert slides.evaluate("() => Boolean(document.fullscreenElement)")
    steps.get_by_role("link", name="lift the mask").click()
    expect(slides.locator(".slide .readout")).to_contain_text("With the mask off")
    slides.get_by_role("navigation").get_by_role("button", name="Share").click()
    expect(slides.get_by_label("Light class link")).to_be_checked()
    assert len(windowed.context.pages) == 2


def test_a_phrase_shows_its_figure_and_a_term_its_meaning(regular):
    page = present(regular)
    advance_to(page, "a.term")
    page.locator(".slide a.term").first.click()
    expect(page.locator(".meaning:visible")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(page.locator(".meaning:visible")).to_have_count(0)
    here = advance_to(page, "a.phrase[href*='head=11']")
    page.locator(".slide a.phrase[href*='head=11']").click()
    expect(regular.figure.locator(".readout")).to_contain_text("head 11")
    link = page.url
    page.get_by_role("button", name="Back to the text").click()
    assert number(page) == here
    page.goto("about:blank")
    page.goto(link)
    expect(regular.figure.locator(".readout")).to_contain_text("head 11")


@pytest.mark.parametrize(("asked", "kind"), [("0", "title"), ("-3", "title"), ("x", "title"), ("999", "end")])
def test_an_odd_slide_number_opens_the_nearest_slide(regular, asked, kind):
    expect(present(regular, slide=asked).locator(".deck")).to_have_attribute("data-kind", kind)


def test_escape_returns_to_the_same_place_with_the_figure_as_it_was_left(windowed):
    page = windowed.page
    windowed.open("chapters/attention/?light")
    order = "() => [...document.querySelector('main').children].map((part) => part.localName + part.id)"
    before = page.evaluate(order)
    page.get_by_role("button", name="Present").click()
    page.wait_for_function("() => document.fullscreenElement")
    advance_to(page, "#figure-scale")
    page.keyboard.press("h")
    assert "?light&slide=" in page.url
    page.locator(".slide [data-preset='1']").click()
    expect(page).to_have_url(re.compile("doublings=6"))
    page.keyboard.press("Escape")
    expect(page.locator("main > #figure-scale .readout")).to_be_in_viewport()
    expect(page.locator("#figure-scale .readout")).to_contain_text("64")
    page.wait_for_function("() => !document.fullscreenElement")
    assert page.evaluate(order) == before
    assert "slide" not in page.url


def test_the_browser_ending_full_screen_leaves_but_the_f_key_does_not(windowed):
    page = present(windowed, slide=5)
    for full in [True, False, True]:
        page.keyboard.press("f")
        expect(page.locator("[data-run=screen]")).to_be_visible(visible=not full)
        assert number(page) == 5
    page.evaluate("() => document.exitFullscreen()")
    expect(page.locator(".deck")).to_have_count(0)
    expect(page.locator("main > p", has_text="one hundred points")).to_be_in_viewport()


def test_the_last_slide_leads_to_the_next_chapters_first(regular):
    page = present(regular, slide=999)
    page.locator(".slide a[rel=next]").click()
    expect(page.locator(".slide h1")).to_have_text("No peeking")
    page.keyboard.press("ArrowRight")
    assert number(page) == 2
    page.go_back()
    expect(page.locator(".deck")).to_have_attribute("data-kind", "end")


def test_speaker_notes_show_on_request_or_in_a_second_window(windowed):
    page = windowed.page
    windowed.open("chapters/attention/")
    page.evaluate(
        """() => {
          const add = (after, html) => document.querySelector(after).insertAdjacentHTML("afterend", html);
          add("main > figure", '<div class="speaker" hidden><p>Ask for a show of hands.</p></div>');
          add("main > figure", '<div class="challenge">Not for the projector.</div>');
        }"""
    )
    page.get_by_role("button", name="Present").click()
    page.wait_for_function("() => document.fullscreenElement")
    here = uncover_first_figure(page)
    assert "show of hands" not in page.locator("body").inner_text()
    page.keyboard.press("n")
    expect(page.get_by_label("Speaker notes")).to_contain_text(re.compile("show of hands.*A thicker arc"))
    with page.expect_popup() as opened:
        page.get_by_role("button", name="Move to a second window").click()
    notes = opened.value
    expect(notes.locator("main")).to_contain_text("show of hands")
    expect(page.get_by_label("Speaker notes")).to_be_hidden()
    notes.keyboard.press("PageDown")
    assert number(page) == here + 1
    expect(notes.locator("main")).not_to_contain_text("show of hands")
    assert "Not for the projector" not in page.locator(".slide").inner_text()
    with notes.expect_event("close"):
        page.get_by_role("button", name="Exit").click()


def test_slides_pass_axe_and_fit_a_phone_sideways(regular):
    page = present(regular)
    rules = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
    page.keyboard.press("n")
    for part in ["h1", "h2", ".kicker + p:not(.lede)", "summary"]:
        advance_to(page, part)
        assert Axe().run(page, options=rules).generate_snapshot() == ""
    page = present(regular, size=(360, 640))
    sideways = (
        "() => [...document.querySelectorAll('html, .slide')].some((p) => p.scrollWidth > p.clientWidth)"
    )
    for part in ["h1", "h2", "figure", "summary"]:
        advance_to(page, part)
        assert not page.evaluate(sideways)
