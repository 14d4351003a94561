"""Every setting that the site reads from the environment, and the check of each."""

import difflib
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar
from urllib.parse import urlsplit

import environ

T = TypeVar("T")


# Not ImproperlyConfigured, which manage.py swallows and reports later as something else.
class SettingError(Exception):
    """A setting that the site can't start with. The message gives its name and the cure."""


@dataclass(frozen=True)
class Setting(Generic[T]):
    """One environment variable, with its default and its check."""

    name: str
    default: str
    parse: Callable[[str], T]
    """Raises ValueError with the cure, which never repeats the value: it may hold a password."""

    def read(self) -> T:
        """Return its value. An empty one means the default: Compose passes unset ones that way."""
        try:
            return self.parse(os.environ.get(self.name, "").strip() or self.default)
        except ValueError as error:
            raise SettingError(f"{self.name} is wrong: {error}.") from None


def _number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not re.fullmatch("[0-9]{1,9}", text) or not low <= int(text) <= high:
            raise ValueError(f"give a whole number from {low} to {high}")
        return int(text)

    return parse


def _choice(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"give one of {', '.join(choices)}")
        return text.lower()

    return parse


def _switch(text: str) -> bool:
    if text.lower() not in {"true", "yes", "on", "1", "false", "no", "off", "0"}:
        raise ValueError("give true or false")
    return text.lower() in {"true", "yes", "on", "1"}


def _url(example: str, *schemes: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        try:
            parts = urlsplit(text)
            sound = parts.scheme in schemes and parts.port != 0
        except ValueError:
            sound = False
        if text and not (sound and text.startswith(f"{parts.scheme}://")):
            raise ValueError(f"write it like {example}")
        return text

    return parse


def _database(text: str) -> dict[str, Any]:
    example = "postgres://USER:PASSWORD@HOST:5432/NAME, with any / ? # or @ in a password escaped"
    if not _url(example, "postgres", "postgresql", "sqlite")(text):
        return {}
    database: dict[str, Any] = environ.Env.db_url_config(text)
    if database["NAME"] in {"", ":memory:"}:
        raise ValueError("end it with the database's name, or the path of an SQLite file")
    return database


def _redis(text: str) -> str:
    example = "redis://:PASSWORD@HOST:6379/0"
    if not re.fullmatch("/?[0-9]*", urlsplit(_url(example, "redis", "rediss")(text)).path):
        raise ValueError(f"write it like {example}")
    return text


def _site_url(text: str) -> str:
    parts = urlsplit(_url("https://uno.example.org", "http", "https")(text))
    if text and (not parts.hostname or parts.path.strip("/") or parts.query or parts.username):
        raise ValueError("give only the scheme and the host, like https://uno.example.org")
    return f"{parts.scheme}://{parts.netloc.lower()}" if text else ""


def _hosts(text: str) -> list[str]:
    hosts = text.replace(",", " ").split()
    if not all(re.fullmatch(r"[\w.-]+|\[[0-9a-fA-F:]+\]|\*", host) for host in hosts):
        raise ValueError("list host names with no scheme or port, like uno.lan,10.0.0.5")
    return hosts


def _mail(text: str) -> dict[str, Any]:
    example = "smtp+tls://USER:PASSWORD@HOST:587"
    if not _url(example, "smtp", "smtp+tls", "smtp+ssl", "consolemail")(text):
        return {}
    return dict(environ.Env.email_url_config(text))


def _sender(text: str) -> str:
    if "@" not in text or not text.isprintable():
        raise ValueError("give a mail address, like arena@example.org")
    return text


def _secret(text: str) -> str:
    if text and (len(text) < 50 or len(set(text)) < 5):
        raise ValueError(
            "give at least 50 random characters, such as those from `openssl rand -hex 32`, "
            "or unset it and the site makes its own"
        )
    return text


def _folder(text: str) -> Path:
    return Path(os.path.expanduser(text)).resolve()  # noqa: PTH111 (Path's raises on ~nobody)


DATA = Setting("UNO_ARENA_DATA", "data", _folder)
DATABASE_URL = Setting("DATABASE_URL", "", _database)
REDIS_URL = Setting("REDIS_URL", "", _redis)
SECRET_KEY = Setting("UNO_ARENA_SECRET_KEY", "", _secret)
DEBUG = Setting("UNO_ARENA_DEBUG", "false", _switch)
URL = Setting("UNO_ARENA_URL", "", _site_url)
HOSTS = Setting("UNO_ARENA_HOSTS", "", _hosts)
PROXIES = Setting("UNO_ARENA_PROXIES", "", lambda text: _number(0, 9)(text) if text else None)
MAIL_URL = Setting("UNO_ARENA_MAIL_URL", "", _mail)
MAIL_FROM = Setting("UNO_ARENA_MAIL_FROM", "arena@localhost", _sender)
SANDBOX = Setting("UNO_ARENA_SANDBOX", "auto", _choice("auto", "docker", "bubblewrap"))
RUNTIME = Setting("UNO_ARENA_RUNTIME", "", str)
SPARE_SANDBOXES = Setting("UNO_ARENA_SPARE_SANDBOXES", "13", _number(0, 200))
BOT_BASE = Setting("UNO_ARENA_BOT_BASE", "", str)  # Read by the sandbox, which knows no Django.
UPLOADS_PER_HOUR = Setting("UNO_ARENA_UPLOADS_PER_HOUR", "30", _number(1, 1_000_000))
SIGNUPS_PER_HOUR = Setting("UNO_ARENA_SIGNUPS_PER_HOUR", "60", _number(1, 1_000_000))
SIGNIN_ATTEMPTS = Setting("UNO_ARENA_SIGNIN_ATTEMPTS", "10", _number(1, 1_000_000))
CHALLENGES_PER_HOUR = Setting("UNO_ARENA_CHALLENGES_PER_HOUR", "10", _number(1, 1_000_000))
TRIALS_PER_HOUR = Setting("UNO_ARENA_TRIALS_PER_HOUR", "60", _number(1, 1_000_000))
TABLES_PER_HOUR = Setting("UNO_ARENA_TABLES_PER_HOUR", "120", _number(1, 1_000_000))
REVIEWS_PER_HOUR = Setting("UNO_ARENA_REVIEWS_PER_HOUR", "60", _number(1, 1_000_000))
LOGS_PER_MINUTE = Setting("UNO_ARENA_LOGS_PER_MINUTE", "50", _number(1, 1_000_000))
LEASE_SECONDS = Setting("UNO_ARENA_LEASE_SECONDS", "30", _number(2, 3600))
POLL_SECONDS = Setting("UNO_ARENA_POLL_SECONDS", "5", _number(1, 3600))
RECORD_DAYS = Setting("UNO_ARENA_RECORD_DAYS", "90", _number(0, 36_500))
OUTPUT_DAYS = Setting("UNO_ARENA_OUTPUT_DAYS", "14", _number(0, 36_500))
METRICS_TOKEN = Setting("UNO_ARENA_METRICS_TOKEN", "", str)
LOG_LEVEL = Setting("UNO_ARENA_LOG_LEVEL", "info", _choice("debug", "info", "warning", "error"))

SETTINGS: dict[str, Setting[Any]] = {
    value.name: value for value in list(globals().values()) if isinstance(value, Setting)
}


def refuse_misspellings() -> None:
    """Raise for a name that is nearly a setting's, which would else be ignored in silence."""
    known = {name.removeprefix("UNO_ARENA_"): name for name in SETTINGS}
    for name in os.environ.keys() - SETTINGS.keys():
        if name.upper().startswith("UNO_ARENA_"):
            ending = name.upper().removeprefix("UNO_ARENA_")
            for meant in difflib.get_close_matches(ending, known, n=1, cutoff=0.8):
                raise SettingError(f"{name} is not a setting. Did you mean {known[meant]}?")
