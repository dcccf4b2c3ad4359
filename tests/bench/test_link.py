import numpy as np
import pytest

import thinwire as tw
from bench import link
from bench.harness import forms


def test_generated_forms_have_about_four_nodes():
    assert np.mean([len(tw.parse(form).heads) for form in forms.generated(500)]) == pytest.approx(
        4.1, abs=0.3
    )


def test_a_call_pays_the_latency_once():
    sample = forms.sample(12)
    plain, delayed = (link.encoding_rate("icebreaker", sample, "nested", latency) for latency in (0, 0.016))
    assert 12 / delayed["rate"] - 12 / plain["rate"] == pytest.approx(0.016, abs=0.002)
    assert plain["rate"] < plain["line_limit"]
