import json
import logging
import re
import sys

import pytest
import redis

from uno_arena.operations.logs import LogfmtFormatter


def line(message, **attributes):
    record = {"name": "jobs", "levelname": "INFO", "created": 0, "process": 7, "msg": message}
    return LogfmtFormatter().format(logging.makeLogRecord(record | attributes))


def test_extra_values_become_fields():
    assert line("match finished", match=12, worker="a b") == (
        "time=1970-01-01T00:00:00.000Z level=info logger=jobs pid=7 "
        'message="match finished" match=12 worker="a b"'
    )


def test_a_users_text_cannot_forge_a_line_or_drive_the_terminal():
    name = 'x" level=error\n\x1b[2J\x7f\x9b2J\x85\u202e\u2028\udc80'
    written = line("upload", bot=name)
    assert written.isascii()
    assert written.isprintable()
    assert json.loads(written.partition(" bot=")[2]) == name


def test_a_name_in_any_alphabet_stays_readable():
    assert line("upload", bot="Zoë", owner="李 伟").endswith(' bot=Zoë owner="李 伟"')


def test_what_django_and_celery_attach_is_left_out():
    written = line("failed", request="GET /", data={"id": 1}, pid=0)
    assert written.endswith(" pid=7 message=failed")


def test_a_traceback_stays_on_its_line():
    try:
        raise ValueError("no cards")
    except ValueError:
        written = line("failed", exc_info=sys.exc_info())
    assert "\n" not in written
    assert json.loads(written.partition(" traceback=")[2]).endswith("ValueError: no cards")


@pytest.mark.parametrize(
    ("logger", "error", "field"),
    [
        ("celery.worker.request", redis.TimeoutError, "cause=silence"),
        ("celery.worker.request", ValueError, "traceback="),
        ("uno_arena.jobs.tasks", redis.TimeoutError, "traceback="),
    ],
)
def test_only_celerys_word_of_a_redis_outage_loses_its_traceback(logger, error, field):
    record = logging.makeLogRecord({"name": logger, "exc_info": (error, error("silence"), None)})
    line = LogfmtFormatter().format(record)
    assert re.findall("cause=silence|traceback=", line) == [field]
