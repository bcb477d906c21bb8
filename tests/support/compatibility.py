"""Finds what the oldest supported browsers lack in a stylesheet or a script, by name, from MDN's data."""

import json
import re
from collections import defaultdict
from functools import cache

from glassloom.assets.scripts import BROWSERS
from glassloom.npm import node_modules


def version(text):
    return tuple(int(part) for part in text.lstrip("≤").split("."))


OLDEST = {
    name.replace("ios", "safari_ios"): version(number)
    for name, number in re.findall(r"(chrome|firefox|safari|ios)([\d.]+)", BROWSERS)
}


@cache
def data():
    return json.loads((node_modules(dev=True) / "@mdn/browser-compat-data/data.json").read_bytes())


def lacking(feature):
    """Whether any of the oldest browsers lacks it. esbuild adds the prefixes that they need."""

    def has(statement, oldest):
        if isinstance(statement, list):
            return any(has(one, oldest) for one in statement)
        added, removed = statement["version_added"], statement.get("version_removed")
        if added in (False, "preview") or "flags" in statement or "alternative_name" in statement:
            return False
        return version(added) <= oldest and (removed in (None, "preview") or version(removed) > oldest)

    support = feature.get("__compat", {}).get("support")
    return bool(support) and not all(has(support[name], oldest) for name, oldest in OLDEST.items())


def members(feature):
    return {name: member for name, member in feature.items() if name != "__compat"}


def lacking_in_css(css):
    known = data()["css"]
    types = known["types"]
    functions = types | {name: one for kind in types.values() for name, one in members(kind).items()} | types
    css = re.sub(r'"[^"]*"|url\([^)]*\)', "", css)
    used = {}
    for prelude in re.findall(r"([^{};]+)\{", css):
        if rule := re.match(r"\s*@([\w-]+)", prelude):
            used[f"@{rule[1]}"] = known["at-rules"].get(rule[1], {})
            for name, value in re.findall(r"\(([\w-]+): ?([\w-]*)", prelude) if rule[1] == "media" else []:
                used[f"({name}: {value})"] = known["at-rules"]["media"].get(name, {})
        else:
            used |= {
                f":{name}": known["selectors"].get(name, {}) for name in re.findall(r":([\w-]+)", prelude)
            }
            used |= {"&": known["selectors"]["nesting"]} if "&" in prelude else {}
    for name, value in re.findall(r"(?<=[{;])\s*([\w-]+):([^{};]*)(?=[;}])", css):
        used[name] = feature = known["properties"].get(name, {})
        if not lacking(feature):
            used |= {f"{name}: {word}": feature.get(word, {}) for word in re.findall(r"[a-z][\w-]*", value)}
        used |= {f"{word}()": functions.get(word, {}) for word in re.findall(r"([\w-]+)\(", value)}
        used |= {f"1{unit}": types["length"].get(unit, {}) for unit in re.findall(r"\b\d+([a-z]+)\b", value)}
    return {name for name, feature in used.items() if lacking(feature)}


@cache
def new_in_scripts():
    """The classes and static members that an old browser lacks, and the members it lacks on every class."""
    classes = data()["api"] | data()["javascript"]["builtins"]
    qualified, owners = set(filter(lambda name: lacking(classes[name]), classes)), defaultdict(list)
    for name, feature in classes.items():
        owners[name].append(feature)
        for key, member in members(feature).items():
            plain = re.sub(r"(\w+)_event", r"on\1", key).removesuffix("_static")
            owners[plain].append(member)
            if lacking(member):
                qualified.add(f"{name}.{plain}")
    for name, feature in data()["css"]["properties"].items():  # as members of `style`
        owners[re.sub(r"-(\w)", lambda letter: letter[1].upper(), name)].append(feature)
    return qualified, {key for key, features in owners.items() if all(map(lacking, features))}


def lacking_in_script(script):
    """With no types to go by, a one-word member counts only where it is called, and a name that the script
    defines as a function or field is taken to be its own."""
    qualified, new_members = new_in_scripts()
    defined = {
        *re.findall(r"(?<![\w$.])\w+(?=\([^()]*\)\{|=[^=]|:(?:async|function|\(?[\w$,]*\)?=>))", script)
    }
    defined |= {*re.findall(r"this\.(\w+)=", script)}
    classes = re.findall(r"(?:(?<=new )|(?<=instanceof ))[A-Z]\w{2,}|\b[A-Z]\w{2,}(?=\.\w)", script)
    statics = re.findall(r"\b[A-Z]\w{2,}\.\w+", script)
    names = re.findall(r"\b[a-z]+[A-Z]\w+|(?<=\.)(?:on[a-z]+|[a-z]{3,}(?=\())", script)
    selectors = data()["css"]["selectors"]
    in_strings = re.findall(r":(has(?=\()|[a-z]+(?:-[a-z]+)+)", script)
    found = ({*classes, *statics} & qualified) | ({*names} & new_members)
    return found - defined | {f":{name}" for name in in_strings if lacking(selectors.get(name, {}))}
