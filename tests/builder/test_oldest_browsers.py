"""The built scripts and styles use nothing that the oldest browsers lack, unless they do without it.

Pyodide is left out: its makers name the same browsers.
"""

import re

import pytest

from glassloom.paths import DATA
from tests.support.compatibility import lacking_in_css, lacking_in_script

# Each with what happens in a browser that lacks it.
STYLES = {
    "the page is laid out more plainly": [":has", "text-wrap", "field-sizing", "scrollbar-width"],
    "the browser's own look stays": [
        *[
            "-webkit-tap-highlight-color",
            ":-webkit-inner-spin-button",
            "text-size-adjust",
            "font-family: math",
        ],
        *["cursor: default", "cursor: ew-resize", "cursor: help", "cursor: pointer", "resize"],
        "forced-color-adjust",
    ],
    "paper is laid out more plainly": [
        "@page",
        "size",
        "break-after: avoid",
        "zoom",
        "print-color-adjust: exact",
    ],
    "page/printing.js opens the answers": [":details-content", "content-visibility"],
    "with scripts off, the page says that they did not load": ["(scripting: none)"],
}
SCRIPTS = {
    "page/aria.js supplies it": re.findall(r'"(aria[A-Z]\w+)"', (DATA / "site/js/page/aria.js").read_text()),
    "our code looks for it first": [
        *["Intl.Segmenter", "fontBoundingBoxAscent", "fontBoundingBoxDescent", "saveData", "audioSession"],
    ],
    "a picture is shrunk less smoothly": ["imageSmoothingQuality"],
    "Swup, DOMPurify or CodeMirror looks for it first": [
        *[
            "hasUAVisualTransition",
            "startViewTransition",
            "trustedTypes",
            "createPolicy",
            "getAttributeType",
            "closedBy",
        ],
        *[
            "requestIdleCallback",
            "cancelIdleCallback",
            "timeRemaining",
            "isInputPending",
            "getComposedRanges",
        ],
        *["overflowAnchor", "scrollbarGutter", "targetTouches"],
    ],
    "CodeMirror uses it only where there is an EditContext": [
        *["getTextFormats", "rangeStart", "rangeEnd", "underlineStyle", "underlineThickness", "updateText"],
        *["updateCharacterBounds", "updateRangeStart", "updateRangeEnd", "updateSelectionBounds"],
    ],
    "the name is a library's own": ["external", "local", "format"],
}


def unexcused(found, excuses):
    return found - {name for names in excuses.values() for name in names}


def test_the_styles(site):
    sheets = [sheet.read_text(encoding="utf-8") for sheet in site.glob("assets/*.css")]
    sheets += re.findall(r"(?s)<style>(.*?)</style>", (site / "404.html").read_text(encoding="utf-8"))
    assert len(sheets) > 5
    assert unexcused(lacking_in_css("".join(sheets)), STYLES) == set()


def test_the_scripts(site):
    scripts = {file.name: file.read_bytes() for file in [*site.glob("*.js"), *site.glob("assets/*.js")]}
    assert len(scripts) > 10
    found = {name: unexcused(lacking_in_script(script.decode()), SCRIPTS) for name, script in scripts.items()}
    assert {name: lacking for name, lacking in found.items() if lacking} == {}


@pytest.mark.parametrize(
    ("css", "found"),
    [
        ("a{--ink:light-dark(#000,#fff)}", {"light-dark()"}),
        ("a{& b{top:1lh}}", {"&", "1lh"}),
        ("@media (scripting:enabled){:popover-open{top:0}}", {"(scripting: enabled)", ":popover-open"}),
        ("@starting-style{a{anchor-name:--a}}", {"@starting-style", "anchor-name"}),
        ("@container (width<1px){a:is(b){color:color-mix(in srgb,red,red)}}", set()),
    ],
)
def test_a_new_style_is_seen(css, found):
    assert lacking_in_css(css) == found


@pytest.mark.parametrize(
    ("script", "found"),
    [
        ("AbortSignal.any([a,AbortSignal.timeout(1)])", {"AbortSignal.any"}),
        (
            "a.showPopover(),Promise.withResolvers()",
            {"showPopover", "Promise.withResolvers", "withResolvers"},
        ),
        ('a.matches("li:has(b)"),a.checkVisibility()', {":has", "checkVisibility"}),
        ("new Highlight,a.toSorted().findLast(b)", {"Highlight"}),
    ],
)
def test_a_new_feature_of_scripts_is_seen(script, found):
    assert lacking_in_script(script) == found
