"""Lighter copies of two fonts, which are most of a first view.

Source Serif is sent as it comes: its licence reserves the name for the unchanged font.
"""

from pathlib import Path

from ..cache import made_once
from ..digests import digest_files

FONTS = {
    "inter": "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2",
    "jetbrains-mono": "@fontsource/jetbrains-mono/files/jetbrains-mono-latin-400-normal.woff2",
}
FORMULA_FONT = "stix"  # in the name of a large font, which only a page with formulas fetches
WEIGHTS = (400, 600)
# No ligatures, so that a token shows each of its characters. Only tokens need accents that are typed apart.
FEATURES = {"inter": ["kern", "tnum"], "jetbrains-mono": ["kern", "mark", "ccmp", "tnum"]}


def _lighten(source: Path, result: Path) -> None:
    from fontTools import subset, ttLib
    from fontTools.varLib.instancer import instantiateVariableFont

    font = ttLib.TTFont(source, recalcTimestamp=False)
    subsetter = subset.Subsetter(subset.Options(layout_features=FEATURES[result.stem], name_IDs=["*"]))
    subsetter.populate(unicodes=font.getBestCmap())
    subsetter.subset(font)
    if "fvar" in font:
        font = instantiateVariableFont(font, {"wght": WEIGHTS})
    font.save(result)


def light_fonts(modules: Path) -> Path:
    """A folder in which the stylesheet finds `light/NAME.woff2`."""

    def make(folder: Path) -> None:
        (folder / "light").mkdir()
        for name, file in FONTS.items():
            _lighten(modules / file, folder / "light" / f"{name}.woff2")

    return made_once("fonts", digest_files([Path(__file__), *(modules / f for f in FONTS.values())]), make)
