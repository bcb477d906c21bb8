"""What every page owes every reader."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

LIGHT, DARK = "rgb(250, 247, 240)", "rgb(19, 21, 30)"
PHONE = {"width": 360, "height": 740}
AXE = Axe().axe_script
VIOLATIONS = """async () => {
  const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
  const { violations } = await axe.run({ runOnly, resultTypes: ["violations"] });
  return violations.map(({ id, nodes }) => `${id} (${nodes.length}): ${nodes[0].html.slice(0, 150)}`);
}"""
UNFOLD = """() => {
  for (const box of document.querySelectorAll("details")) box.open = true;
  for (const cover of document.querySelectorAll(".cover")) cover.click();
}"""
OVERFLOW = "() => document.documentElement.scrollWidth - document.documentElement.clientWidth"
SHIFTS = """() => {
  const watcher = new PerformanceObserver(() => {});
  watcher.observe({ type: "layout-shift", buffered: true });
  return watcher.takeRecords().map((shift) => shift.value);
}"""


def use_theme(page, theme):
    page.emulate_media(color_scheme=theme, reduced_motion="reduce")
    expect(page.locator("body")).to_have_css("background-color", DARK if theme == "dark" else LIGHT)


def access_faults(page):
    """Light is checked on a wide screen and dark on a phone, with boxes open."""
    faults = []
    page.evaluate(AXE)
    page.evaluate(UNFOLD)
    for theme, size in [("light", {"width": 1280, "height": 900}), ("dark", PHONE)]:
        page.set_viewport_size(size)
        use_theme(page, theme)
        page.evaluate("() => scrollTo(0, 0)")
        faults += [f"{theme}: {fault}" for fault in page.evaluate(VIOLATIONS)]
    for width in (360, 320):
        page.set_viewport_size({"width": width, "height": 740})
        faults += [f"scrolls sideways at {width} px"] * (page.evaluate(OVERFLOW) > 0)
    return faults
