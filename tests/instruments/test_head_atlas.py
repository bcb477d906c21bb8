import numpy as np
import pytest

from glassloom.figures.results import load_model, result_of
from instruments.head_atlas import draw, head_atlas
from instruments.kit.jobs import job_score, jobs
from instruments.runtime.catalogue import find


def test_each_job_marks_the_cells_that_its_name_says():
    wanted = jobs(load_model("pocket").tokenize("a b a a"))
    cells = {name: np.argwhere(marked).tolist() for name, marked in wanted._asdict().items()}
    assert cells == {
        "previous": [[2, 1], [3, 2], [4, 3]],
        "copy": [[3, 1], [4, 1], [4, 3]],
        "induction": [[3, 2], [4, 2], [4, 4]],
        "sink": [[1, 0], [2, 0], [3, 0], [4, 0]],
    }


def test_a_score_counts_only_the_rows_where_the_job_can_be_done():
    even = np.tri(5) / np.arange(1, 6)[:, None]
    copies = jobs(load_model("pocket").tokenize("a b a a")).copy
    assert job_score(even[None], copies) == pytest.approx([(1 / 4 + 2 / 5) / 2])


def test_the_known_heads_of_gpt2_lead_their_jobs():
    previous, copy, induction, _ = result_of(find("head-atlas"), {}).best
    assert previous[0] == (4, 11)
    assert {(0, 1), (0, 10), (3, 0)} <= set(copy)  # the duplicate-token heads of Wang et al. (2022)
    assert {(5, 5), (6, 9)} <= set(induction)


def test_the_averaged_layer_is_the_mean_of_its_heads():
    results = [head_atlas(load_model("pocket"), layer=2, head=head) for head in range(4)]
    assert results[0].averaged == pytest.approx(sum(result.weights for result in results) / 4, abs=1e-6)


def test_a_text_without_repeats_ranks_no_induction_heads():
    result = head_atlas(load_model("pocket"), "one two three", 0, 0)
    assert [bool(best) for best in result.best] == [True, False, False, True]
    assert "<span>To test this job, the text needs a repeated word." in draw(result, job=2).readout
