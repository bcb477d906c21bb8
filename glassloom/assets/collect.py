"""Everything that pages load: scripts, styles, fonts, Python and the models."""

import re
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
from .integrity import checksums, tool_files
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
    # One module with Pyodide's scripts in it, so that the page can check it before it runs.
    worker = bundled_script("js/python/worker.js", split=True)
    runtime["files"]["worker"] = output.add_download("worker", compress(worker))
    tools = sorted(file.stem for file in (DATA / "site" / "css" / "tools").glob("[!.]*.css"))
    entries = ["js/page/early.js", "css/site.css", *(f"css/tools/{tool}.css" for tool in tools)]
    early, style, *tool_styles = (name for [name] in bundle(output, entries))
    site = {
        "runtime": runtime,
        "models": models,
        "sources": add_sources(output, instruments),
        "chapters": chapters,
        "small": SMALL_MODEL,
    }
    [scripts] = bundle(output, ["js/page/page.js"], site, split=True)
    fonts = sorted(
        name for name in re.findall(r"[\w.-]+\.woff2", output.asset(style).decode()) if "stix" not in name
    )
    clips = {
        file.stem: file.read_bytes() for file in sorted(SAMPLES.glob("whisper/*.wav")) if "whisper" in used
    }
    sounds = {name: output.add_download(f"sound-{name}", compress(clip)) for name, clip in clips.items()}
    return {
        "site": site,
        "sounds": sounds,
        "early": early,
        "scripts": scripts,
        "checksums": checksums(output, [*scripts, style, *fonts]),
        "tool_files": tool_files(output, scripts, dict(zip(tools, tool_styles, strict=True))),
        "version": f"{scripts[0]} {digest(style, *tool_styles)}",
        "style": style,
        "fonts": fonts,
    }
