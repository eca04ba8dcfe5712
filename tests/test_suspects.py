import numpy as np
import pytest

from layerwise.core.experiments.shared.reading import Seen
from layerwise.core.experiments.word_order.sentence import Detection, Order


def test_a_suspect_is_named_only_where_a_swap_is_more_likely_than_not():
    odds = np.log([[0.01, 0.001], [0.4, 0.5], [0.5, 0.6], [9, 0.001]]).tolist()
    answer = Order("a b c", "", "en", {0: "a b", 1: "b c"}, Detection(odds, [], Seen([], [])))
    assert answer.table["p_corrupted"].tolist() == pytest.approx([0.01, 0.47, 0.52, 0.9], abs=0.01)
    assert answer.table["suspect"].tolist() == ["", "", "b c", "a b"]
