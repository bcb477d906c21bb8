"""Everything that pages load: scripts, styles, fonts, Python and the models."""

from typing import Any

from instruments.kit.parameters import MOST_TOKENS
from instruments.model import DESIGNS

from .downloads import compress
from .figures import SMALL_MODEL
from .models import packed_folder
from .models.reading_encoders import SAMPLES
from .output import Output
from .places import digest
from .rude_words import rude_words
from .runtime import add_runtime
from .scripts import bundle
from .sources import add_sources


def add_assets(output: Output) -> dict[str, Any]:
    """Returns what the templates need. `site` is `Site` in `site/js/messages.d.ts`."""
    models = {
        name: {"title": design.title, "files": output.add_downloads(packed_folder(name))}
        for name, design in DESIGNS.items()
    }
    runtime = add_runtime(output)
    runtime["files"]["rude"] = output.add_download("words", compress(" ".join(sorted(rude_words())).encode()))
    [worker], [early], [style] = bundle(output, ["js/worker.js", "js/early.js", "css/site.css"])
    site = {
        "worker": worker,
        "runtime": runtime,
        "models": models,
        "sources": add_sources(output),
        "small": SMALL_MODEL,
        "mostTokens": MOST_TOKENS,
    }
    [scripts] = bundle(output, ["js/page.js"], site, split=True)
    fonts = sorted(name for name in output.assets if name.endswith(".woff2") and "stix" not in name)
    clips = {file.stem: file.read_bytes() for file in sorted(SAMPLES.glob("whisper/*.wav"))}
    sounds = {name: output.add_asset(f"{name}.{digest(clip)}.wav", clip) for name, clip in clips.items()}
    return {
        "site": site,
        "sounds": sounds,
        "early": early,
        "scripts": scripts,
        "style": style,
        "fonts": fonts,
    }
