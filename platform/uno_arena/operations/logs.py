"""The log format: one line of `key=value` pairs for each event, known as logfmt."""

import json
import logging
from datetime import UTC, datetime

from logfmter import Logfmter


class LogfmtFormatter(Logfmter):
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
        for key, value in self.get_extra(record).items():
            # Django attaches `request` and Celery attaches `data`. Both repeat the message.
            if key.partition(".")[0] not in ("request", "data"):
                fields.setdefault(key, value)
        if record.exc_info and _is_redis_outage(record.name, record.exc_info[1]):
            fields["cause"] = record.exc_info[1]
        elif record.exc_info:
            fields["traceback"] = self.formatException(record.exc_info)
        # logfmter escapes only ASCII control characters, but terminals also obey others.
        line = self.format_params(fields)
        return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in line)


def _is_redis_outage(logger: str, error: BaseException | None) -> bool:
    """Celery and kombu log an outage with a traceback, which would look like a bug of ours."""
    if not logger.startswith(("celery.", "kombu.")):
        return False
    import redis  # It is slow to import, and a site with no Redis never needs it.

    return isinstance(error, redis.ConnectionError | redis.TimeoutError)
