"""Readers open a core before anything else, so it says what it does, and does nothing for the picture."""

import ast
import dis
import inspect
from importlib import import_module

import pytest

from glassloom.book.listings import listing
from instruments.runtime.catalogue import find, names

# The modules of the kit that draw nothing.
ARITHMETIC = {"guesses", "readings", "jobs", "vectors", "written", "parameters", "media"}


@pytest.mark.parametrize("name", names())
def test_a_core_has_a_docstring(name):
    assert inspect.getdoc(find(name).core)


@pytest.mark.parametrize("name", names())
def test_nothing_down_to_the_end_of_a_core_draws_or_uses_what_lies_below(name):
    core = find(name).core
    module = inspect.getmodule(core)
    body = ast.parse(inspect.getsource(module)).body
    end = 1 + [getattr(top, "name", "") for top in body].index(core.__name__)
    below = {top.name for top in body[end:] if isinstance(top, ast.FunctionDef)}
    functions = [
        inspect.unwrap(getattr(module, top.name)) for top in body[:end] if isinstance(top, ast.FunctionDef)
    ]
    codes = [function.__code__ for function in functions]
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
    used = {
        each.argval for code in codes for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL"
    }
    homes = {getattr(getattr(module, each, None), "__module__", "") for each in used}
    assert not used & below
    assert {home.split(".")[-1] for home in homes if home.startswith("instruments.kit.")} <= ARITHMETIC


@pytest.mark.parametrize(
    ("module", "offered"),
    [
        (
            "forecasts",
            "Comparison Guess Shift compare likeliest forecast_bars forecast_table guess_columns outcome",
        ),
        ("lens", "Reading read_stream ladder lens_table"),
    ],
)
def test_both_halves_can_be_imported_and_listed_by_the_documented_names(module, offered):
    for name in offered.split():
        home = getattr(import_module(f"instruments.kit.{module}"), name).__module__
        assert listing(f"kit.{module}.{name}")[0] == home.replace(".", "/") + ".py"
