from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox import frames
from sandbox.frames import FrameError, FrameReader, frame

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

payloads = st.binary(max_size=40) | st.just(bytes(frames.MAX_OUTWARD))
good_frames = st.lists(st.tuples(st.sampled_from(sorted(frames.OUTWARD)), payloads), max_size=8)
cuts = st.lists(st.integers(0, 200) | st.integers(0, 9000), max_size=12)


def read(data, cuts=()):
    """The frames in `data` when it arrives in pieces, and the error that ended them."""
    reader, found = FrameReader(), []
    edges = [0, *sorted(cuts), None]
    try:
        for start, end in pairwise(edges):
            for item in reader.feed(data[start:end]):
                found.append(item)
    except FrameError as error:
        return found, str(error)
    return found, None


def joined(items):
    return b"".join(frame(*item) for item in items)


@seeded
@given(good_frames, cuts)
def test_frames_arrive_whole_however_they_are_cut(sent, cuts):
    assert read(joined(sent), cuts) == (sent, None)


@seeded
@given(good_frames, st.binary(max_size=30), good_frames, cuts)
def test_noise_is_read_the_same_however_it_is_cut(before, noise, after, cuts):
    data = joined(before) + noise + joined(after)
    found, error = read(data, cuts)
    assert (found, error) == read(data)
    assert found[: len(before)] == before
    assert data.startswith(joined(found))
    assert error or len(data) - len(joined(found)) < frames.HEADER.size + frames.MAX_OUTWARD


@pytest.mark.parametrize("length", [frames.MAX_OUTWARD + 1, 2**32 - 1])
def test_an_oversized_frame_is_refused_on_its_header_alone(length):
    assert read(frames.HEADER.pack(frames.NOTE, length)) == ([], f"a frame of {length} bytes")


def test_an_inward_frame_is_refused():
    assert read(frame(frames.BATCH))[1] == f"a frame of unknown kind {frames.BATCH}"
