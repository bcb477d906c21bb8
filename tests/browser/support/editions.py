"""Changing a reader's own copy of the site: a new edition, or a shorter one."""

import gzip
import json
import re
import shutil

from glassloom.assets.offline import MANIFEST_KEY, add_edition
from glassloom.downloads import Download
from glassloom.output import Output
from instruments.runtime.catalogue import names


def manifest(folder):
    [file, *_] = json.loads((folder / "edition.json").read_bytes())[MANIFEST_KEY]
    return json.loads(gzip.decompress((folder / "assets" / file).read_bytes()))


def deploy(folder, words, *assets):
    """A new edition: new words on the home page, and new names for these assets and the page's scripts."""
    old, output = manifest(folder), Output()
    names = [file.name for pattern in assets for file in folder.glob(f"assets/{pattern}")]
    names += [file.name for file in folder.glob("assets/*.js") if assets]

    def renamed(text):
        for name in names:
            text = text.replace(name, name.replace(".", ".new", 1))
        return text.replace('data-version="', 'data-version="new') if assets else text

    for file in folder.rglob("*.*"):
        name = file.relative_to(folder).as_posix()
        if name.startswith((".", "edition.", "service-worker.", "assets/edition.")):
            continue
        if file.suffix in (".html", ".js"):
            text = re.sub(r' data-stamp="\w+"', "", renamed(file.read_text(encoding="utf-8")))
            text = re.sub("<h1>.*?</h1>", f"<h1>{words}</h1>", text) if name == "index.html" else text
            output.pages[renamed(name)] = text.encode()
        else:
            output.assets[renamed(name)] = file
    old = json.loads(renamed(json.dumps(old)))
    models = {name: [Download(*file) for file in files] for name, files in old["models"].items()}
    add_edition(output, [Download(*file) for file in old["python"]], models)
    output.write(folder)


def abridge(folder):
    """Leave no chapters, two instruments, and of their recordings only Pocket's."""
    dropped = [f"instruments/{name}" for name in names() if name not in ("attention-matrix", "residual-cut")]
    for part in "chapters", "teaching", "playground", *dropped:
        shutil.rmtree(folder / part)
    pages = "".join(page.read_text(encoding="utf-8") for page in folder.glob("instruments/*/index.html"))
    pages += (folder / "index.html").read_text(encoding="utf-8")
    kept = {index.name for index in folder.glob("assets/*-index.*.bin") if index.name in pages}
    for index in list(kept):
        bundles = json.loads(gzip.decompress((folder / "assets" / index).read_bytes()))
        kept |= {file for [file, *_], states in bundles if any("pocket" in state for state in states)}
    for file in list(folder.glob("assets/*.bin")):
        if file.name.split(".")[0].removesuffix("-index") in names() and file.name not in kept:
            file.unlink()
    deploy(folder, "Abridged")
