import numpy as np
import pytest

from bench import link


def test_generated_forms_have_about_four_nodes():
    assert np.mean([len(form.heads) for form in link.generated_forms(500)]) == pytest.approx(4.1, abs=0.3)


def test_a_call_pays_the_latency_once():
    forms = link.generated_forms(12)
    plain, delayed = (link.encoding_rate("icebreaker", forms, "nested", latency) for latency in (0, 0.016))
    assert 12 / delayed["rate"] - 12 / plain["rate"] == pytest.approx(0.016, abs=0.002)
    assert plain["rate"] < plain["line_limit"]
