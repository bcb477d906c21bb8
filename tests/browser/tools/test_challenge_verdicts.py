"""The build proves the checks with the host's arithmetic, and the browser rounds otherwise."""

import pytest

from glassloom.book.rendering import gather
from glassloom.paths import DATA
from instruments.runtime.overlay import original_source

CHALLENGES = {
    document.address: block
    for document in gather(DATA / "chapters")
    for block in document.blocks
    if block.kind == "challenge"
}


@pytest.mark.parametrize("address", CHALLENGES)
def test_the_browser_takes_the_solution_and_refuses_a_wrong_answer(regular, address):
    def given(name):
        return [line.partition(":")[2].strip() for line in CHALLENGES[address].lines if line.startswith(name)]

    def verdict(changes):
        [file] = given("file:")
        code = original_source(file)
        for change in changes:
            code = code.replace(*(part.strip() for part in change.split("=>")))
        regular.write_code(file, original_source(file), code)
        regular.run_code()
        return regular.says(".code-panel [role=status]")

    regular.open(address)
    regular.figure = regular.page.locator(f"#figure-{given('figure:')[0].split()[0]}")
    regular.page.get_by_role("button", name="Try it in the code").click()
    assert verdict(given("wrong:")[-1].split(" && ")).startswith("Not yet")
    assert verdict(given("solution:")).startswith("Solved")
