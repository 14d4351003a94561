import pytest

from arena.simulation import compiled


@pytest.fixture
def kernel():
    assert compiled.why_no_kernel() is None
    return compiled.load_kernel()


@pytest.fixture
def no_kernel(monkeypatch):
    """A function that takes the kernel away for the rest of the test."""
    return lambda: monkeypatch.setattr(compiled, "_load", lambda: (None, "It is left out."))


@pytest.fixture(params=["kernel", "plain"])
def either_engine(request, kernel, no_kernel):
    if request.param == "plain":
        no_kernel()
