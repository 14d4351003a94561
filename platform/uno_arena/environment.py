"""Every setting that the site reads from the environment, and the check of each."""

import difflib
import os
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    AnyUrl,
    BeforeValidator,
    Field,
    HttpUrl,
    UrlConstraints,
    ValidationError,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from sandbox import packages

PREFIX = "UNO_ARENA_"

_DATABASE = r"^(postgres(ql)?://([^/?#]*@)?[^/?#@]*/[^/?#@]+(\?.*)?|sqlite:///[^:].*)$"


# Not ImproperlyConfigured, which manage.py swallows and reports later as something else.
class SettingError(Exception):
    """A setting that the site can't start with. The message gives its name and the fix."""


def _fix(advice: str) -> Any:
    """What to say of a wrong value, in place of pydantic's own words."""
    return Field(description=advice)


def _only_a_host(url: HttpUrl) -> HttpUrl:
    if url.path != "/" or url.query or url.username:
        raise ValueError
    return url


def _varied(secret: str) -> str:
    if len(set(secret)) < 5:
        raise ValueError
    return secret


def _package_names(text: str) -> str:
    packages.read_setting(text)
    return text


Limit = Annotated[int, Field(ge=1, le=1_000_000)]
Days = Annotated[int, Field(ge=0, le=36_500)]
AnyCase = BeforeValidator(lambda text: text.strip().lower())
MailUrl = Annotated[
    AnyUrl, UrlConstraints(allowed_schemes=["smtp", "smtp+tls", "smtp+ssl", "consolemail"])
]
Host = Annotated[str, Field(pattern=r"^([\w.-]+|\[[0-9a-fA-F:]+\]|\*)$")]


class Environment(BaseSettings):
    """An empty variable means the default, since Compose passes unset ones that way."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, str_strip_whitespace=True, validate_default=False
    )

    database_url: Annotated[
        str,
        Field(
            alias="DATABASE_URL",
            pattern=_DATABASE,
        ),
        _fix(
            "write it like postgres://USER:PASSWORD@HOST:5432/NAME, ending with the database's "
            "name, and with any / ? # or @ in a password escaped"
        ),
    ] = ""
    redis_url: Annotated[
        str,
        Field(alias="REDIS_URL", pattern=r"^rediss?://[^/?#]*/?[0-9]*(\?.*)?$"),
        _fix("write it like redis://:PASSWORD@HOST:6379/0"),
    ] = ""
    data: Path = Path("data")
    secret_key: Annotated[
        str,
        Field(min_length=50),
        AfterValidator(_varied),
        _fix(
            "give at least 50 random characters, such as those from `openssl rand -hex 32`, "
            "or unset it and the site makes its own"
        ),
    ] = ""
    debug: Annotated[bool, _fix("give true or false")] = False
    url: Annotated[
        HttpUrl | None,
        AfterValidator(_only_a_host),
        _fix("give only the scheme and the host, like https://uno.example.org"),
    ] = None
    hosts: Annotated[
        tuple[Host, ...],
        NoDecode,
        BeforeValidator(lambda text: text.replace(",", " ").split()),
        _fix("list host names with no scheme or port, like uno.lan,10.0.0.5"),
    ] = ()
    proxies: Annotated[int | None, Field(ge=0, le=9)] = None
    mail_url: Annotated[MailUrl | None, _fix("write it like smtp+tls://USER:PASSWORD@HOST:587")] = (
        None
    )
    mail_from: Annotated[
        str, Field(pattern=r"^.*@[^\r\n]*$"), _fix("give a mail address, like arena@example.org")
    ] = "arena@localhost"

    oidc_url: Annotated[
        str,
        Field(pattern=r"^https?://[\w.:\[\]-]+(/[^\s?#]*)?$", max_length=200),
        _fix("give the provider's issuer, like https://login.example.org"),
    ] = ""
    oidc_client_id: str = ""
    oidc_secret: str = ""
    oidc_name: str = "your school account"
    oidc_only: Annotated[bool, _fix("give true or false")] = False

    sandbox: Annotated[Literal["auto", "docker", "bubblewrap"], AnyCase] = "auto"
    runtime: str = ""
    spare_sandboxes: Annotated[int, Field(ge=0, le=200)] = 13
    bot_base: str = ""  # The sandbox reads it for itself, since it knows nothing of the site.
    bot_packages: Annotated[
        str,
        AfterValidator(_package_names),
        _fix("list the names that pip knows, like onnxruntime,scikit-learn, or give none"),
    ] = ",".join(packages.USUAL)

    uploads_per_hour: Limit = 30
    storage_mib: Limit = 2000
    signups_per_hour: Limit = 600
    signin_attempts: Limit = 10
    challenges_per_hour: Limit = 10
    trials_per_hour: Limit = 60
    tables_per_hour: Limit = 120
    reviews_per_hour: Limit = 60
    logs_per_minute: Limit = 50
    visitor_cpu_percent: Limit = 10

    lease_seconds: Annotated[int, Field(ge=2, le=3600)] = 30
    poll_seconds: Annotated[int, Field(ge=1, le=3600)] = 5
    record_days: Days = 90
    output_days: Days = 14
    metrics_token: str = ""
    log_level: Annotated[Literal["debug", "info", "warning", "error"], AnyCase] = "info"

    @property
    def data_folder(self) -> Path:
        return Path(os.path.expanduser(self.data)).resolve()  # noqa: PTH111 (Path's raises on ~nobody)


SETTINGS = {
    field.alias or PREFIX + name.upper(): field for name, field in Environment.model_fields.items()
}


def read_environment() -> Environment:
    """Read every setting. An error never repeats a value, which may hold a password."""
    known = {name.removeprefix(PREFIX): name for name in SETTINGS}
    for name in os.environ.keys() - SETTINGS.keys():
        if name.upper().startswith(PREFIX):  # A misspelt name would be ignored in silence.
            ending = name.upper().removeprefix(PREFIX)
            for meant in difflib.get_close_matches(ending, known, n=1, cutoff=0.8):
                raise SettingError(f"{name} is not a setting. Did you mean {known[meant]}?")
    try:
        return Environment()
    except ValidationError as error:
        fault = error.errors()[0]
        name = known[str(fault["loc"][0]).upper()]
        advice = SETTINGS[name].description or fault["msg"].replace("Input", "it", 1)
        raise SettingError(f"{name} is wrong: {advice}.") from None
