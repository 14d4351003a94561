"""A slow test that is renamed must not slip into the quick run unnoticed."""

import pytest

from tests.commands import ROOT
from tests.slow import SLOW


@pytest.mark.parametrize("entry", SLOW)
def test_every_entry_names_tests_that_exist(entry):
    path, _, test = entry.partition("::")
    assert (ROOT / path).exists()
    assert not test or f"def {test}" in (ROOT / path).read_text("utf-8")
