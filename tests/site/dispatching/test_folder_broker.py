"""The broker of a site with no Redis."""

import os

import pytest
from kombu import Connection

from uno_arena.jobs import folder_broker


@pytest.fixture
def queue(tmp_path, monkeypatch):
    monkeypatch.setenv("UNO_ARENA_DATA", str(tmp_path))
    folder_broker.identity()
    (folder_broker.folder() / f"{tmp_path.name}.exchange").touch()  # As a power cut may leave it.
    with Connection(transport=folder_broker.Transport) as connection:
        yield connection.SimpleQueue(tmp_path.name, no_ack=True)


def test_a_damaged_message_is_dropped_and_the_rest_arrive_in_order(queue):
    for number in range(3):
        queue.put(number)
    min(folder_broker.folder().glob("*.msg")).write_text("")
    assert [queue.get(timeout=10).payload for _ in range(2)] == [1, 2]


def test_only_old_messages_are_deleted(queue):
    queue.put("old")
    for path in folder_broker.folder().iterdir():
        os.utime(path, (0, 0))
    identity = folder_broker.identity()
    queue.put("new")
    folder_broker.delete_old_messages()
    assert (queue.qsize(), queue.get(timeout=10).payload) == (1, "new")
    assert folder_broker.identity() == identity
