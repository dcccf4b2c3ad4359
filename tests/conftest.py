from contextlib import ExitStack

import pytest

import thinwire as tw


@pytest.fixture
def connect():
    """Opens devices, as `connect(target, n=...)`, and closes them after the test."""
    with ExitStack() as devices:
        yield lambda target, **space: devices.enter_context(tw.connect(target, tw.Space(**space)))


@pytest.fixture(params=["golden", "sim"])
def target(request):
    return request.param
