"""Everything that pages load: scripts, styles, fonts, Python and the models."""

from typing import Any

from instruments.model import DESIGNS

from ..book.contents import models_of
from ..digests import digest
from ..downloads import compress
from ..figures.figure import SMALL_MODEL
from ..figures.rude_words import rude_words
from ..figures.sources import add_sources
from ..models import packed_folder
from ..models.reading_encoders import SAMPLES
from ..output import Output
from ..paths import DATA
from .fonts import FORMULA_FONT
from .runtime import add_runtime
from .scripts import bundle, bundled_script


def add_assets(output: Output, instruments: list[str], chapters: list[str]) -> dict[str, Any]:
    """For these instruments. Returns what the templates need: `site` is `Site` in `messages.d.ts`."""
    used = models_of(instruments)
    models = {
        name: {
            "title": design.title,
            "files": output.add_downloads(packed_folder(name)) if name in used else {},
        }
        for name, design in DESIGNS.items()
        if name in used or name == SMALL_MODEL  # which the page always knows by name
    }
    runtime = add_runtime(output, instruments)
    runtime["files"]["rude"] = output.add_download("words", compress(" ".join(sorted(rude_words())).encode()))
    # One module with Pyodide's scripts in it, since the page starts it from a blob.
    worker = bundled_script("js/python/worker.js", split=True)
    runtime["files"]["worker"] = output.add_download("worker", compress(worker))
    tools = sorted(file.stem for file in (DATA / "site" / "css" / "tools").glob("[!.]*.css"))
    entries = ["js/page/early.js", "css/site.css", *(f"css/tools/{tool}.css" for tool in tools)]
    [early], [style, *fonts], *tool_styles = bundle(output, entries)
    site = {
        "runtime": runtime,
        "models": models,
        "sources": add_sources(output, instruments),
        "styles": {tool: sheet for tool, [sheet, *_] in zip(tools, tool_styles, strict=True)},
        "heic": output.add_download("heic", compress(bundled_script("js/media/heic-worker.js", split=True))),
        "chapters": chapters,
        "small": SMALL_MODEL,
    }
    [scripts] = bundle(output, ["js/page/page.js"], site, split=True)
    clips = {
        file.stem: file.read_bytes() for file in sorted(SAMPLES.glob("whisper/*.wav")) if "whisper" in used
    }
    sounds = {name: output.add_download(f"sound-{name}", compress(clip)) for name, clip in clips.items()}
    return {
        "site": site,
        "sounds": sounds,
        "early": early,
        "scripts": scripts,
        "version": digest(scripts[0], style),
        "style": style,
        "fonts": [font for font in fonts if FORMULA_FONT not in font],
    }
