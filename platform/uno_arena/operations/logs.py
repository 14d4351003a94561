"""The log format: one line of `key=value` pairs for each event, readable by eye and by tools."""

import json
import logging
import re
from datetime import UTC, datetime

# What every record carries, and what Django and Celery attach that is already in the message.
_NOT_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime", "request", "data"}
_BARE = re.compile(r"[\w.:/@+-]+", re.ASCII)


class LogfmtFormatter(logging.Formatter):
    """Writes `extra={...}` as fields. No value can break its line or forge another field."""

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC)
        fields: dict[str, object] = {
            "time": time.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage(),
        }
        for key, value in vars(record).items():
            if key not in _NOT_FIELDS:
                fields.setdefault(key, value)
        if record.exc_info and _is_redis_outage(record.name, record.exc_info[1]):
            fields["cause"] = record.exc_info[1]
        elif record.exc_info:
            fields["traceback"] = self.formatException(record.exc_info)
        return " ".join(f"{key}={_quoted(str(value))}" for key, value in fields.items())


def _is_redis_outage(logger: str, error: BaseException | None) -> bool:
    """Celery and kombu log these with a traceback, which would pass for a fault in the code."""
    if not logger.startswith(("celery.", "kombu.")):
        return False
    import redis  # Slow to import, and a site with no Redis never needs it.

    return isinstance(error, redis.ConnectionError | redis.TimeoutError)


def _quoted(text: str) -> str:
    return text if _BARE.fullmatch(text) else json.dumps(text)
