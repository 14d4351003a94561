import pytest

from sandbox.bundle import Bundle, BundleError

FILES = {"z.py": b"play", "a/data": b"\0\1"}
PACKED = b"UNOB\x01" + b"\4\0\4\0\0\0z.pyplay" + b"\6\0\2\0\0\0a/data\0\1"


def test_the_stored_form_has_the_entry_first_and_stays_as_released():
    assert Bundle(FILES, "z.py").pack() == PACKED
    assert Bundle.unpack(PACKED) == Bundle(FILES, "z.py")


def test_bundles_are_alike_whatever_the_order_of_their_files():
    forwards, backwards = Bundle(FILES, "z.py"), Bundle(dict(reversed(FILES.items())), "z.py")
    other = Bundle(FILES | {"z.py": b"changed"}, "z.py")
    assert forwards.digest == backwards.digest != other.digest
    assert len({forwards, backwards, other}) == 2


@pytest.mark.parametrize("name", ["../up", "/root", "a//b", "./a", "a\\b", "a\nb", "\ud800", ""])
def test_a_path_that_is_not_plain_is_refused(name):
    with pytest.raises(BundleError, match="not a plain relative path"):
        Bundle(FILES | {name: b""}, "z.py")


@pytest.mark.parametrize("entry", ["absent.py", "a"])
def test_the_entry_must_be_one_of_the_files(entry):
    with pytest.raises(BundleError, match="not one of the files"):
        Bundle(FILES, entry)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK", "not a packed bundle"),
        (PACKED[:5], "cut short"),
        (PACKED[:-1], "cut short"),
        (PACKED[:8], "damaged"),
        (PACKED.replace(b"z", b"\xff"), "damaged"),
    ],
)
def test_bytes_that_are_not_a_bundle_are_refused(data, cause):
    with pytest.raises(BundleError, match=cause):
        Bundle.unpack(data)
