"""Django's settings. What an operator can change is in `environment`."""

from typing import Any
from urllib.parse import unquote, urlsplit

import dj_database_url
from csp.constants import NONE, SELF

from sandbox.packages import read_setting
from uno_arena.data_folder import make_folder, stored_secret
from uno_arena.environment import SettingError, read_environment

env = read_environment()

# The arena's own

DATA_DIR = env.data_folder
REDIS_URL = env.redis_url
SITE_URL = str(env.url or "").rstrip("/")
SANDBOX = env.sandbox
SPARE_SANDBOXES = env.spare_sandboxes
BOT_PACKAGES = read_setting(env.bot_packages)
SANDBOX_RUNTIME = env.runtime or None
UPLOADS_PER_HOUR = env.uploads_per_hour
STORAGE_MIB = env.storage_mib
SIGNUPS_PER_HOUR = env.signups_per_hour
SIGNIN_ATTEMPTS = env.signin_attempts
CHALLENGES_PER_HOUR = env.challenges_per_hour
TRIALS_PER_HOUR = env.trials_per_hour
TABLES_PER_HOUR = env.tables_per_hour
REVIEWS_PER_HOUR = env.reviews_per_hour
LOGS_PER_MINUTE = env.logs_per_minute
VISITOR_CPU_PERCENT = env.visitor_cpu_percent
LEASE_SECONDS = env.lease_seconds
POLL_SECONDS = env.poll_seconds
RECORD_DAYS = env.record_days
OUTPUT_DAYS = env.output_days
METRICS_TOKEN = env.metrics_token

# Django

DEBUG = env.debug
SECRET_KEY = env.secret_key or stored_secret(DATA_DIR)
ROOT_URLCONF = "uno_arena.urls"
WSGI_APPLICATION = "uno_arena.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "uno_arena.web",
    "uno_arena.api",
    "uno_arena.operations",
    "uno_arena.jobs",
    "uno_arena.lms",
    "uno_arena.flags",
    "uno_arena.practice",
    "uno_arena.reviews",
    "uno_arena.classroom",
    "uno_arena.tournaments",
    "uno_arena.ladder",
    "uno_arena.replays",
    "uno_arena.matches",
    "uno_arena.bots",
    "uno_arena.entrants",
    "uno_arena.leagues",
    "uno_arena.accounts",
    "uno_arena.core",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_ace",
    "django_htmx",
    "ninja",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "uno_arena.web.crowds.limit_refreshes",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "uno_arena.web.middleware.BodyLimit",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    # Every view needs a signed-in user, unless it is marked with `login_not_required`.
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "uno_arena.jobs.middleware.wake_changed_leagues",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "uno_arena.web.context.reader",
                "uno_arena.web.context.school",
            ]
        },
    }
]

# Served straight from the installed packages, so there is no collectstatic step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

# Code pasted into the form counts as a field, and Django's default is below the upload limit.
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 2**20

# Database

_database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3"}
if not env.database_url:
    _database["NAME"] = make_folder(DATA_DIR) / "arena.sqlite3"
else:
    try:
        _database |= dj_database_url.parse(env.database_url)
    except ValueError as error:
        raise SettingError(f"DATABASE_URL is wrong: {error}") from None
if _database["ENGINE"].endswith("sqlite3"):
    # A deferred transaction that starts to write fails at once if another has, with no waiting.
    _options = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL",
    }
else:
    _options = {"connect_timeout": 5}
DATABASES = {
    "default": {
        **_database,
        "OPTIONS": _options | _database.get("OPTIONS", {}),
        "CONN_MAX_AGE": 300,
        "CONN_HEALTH_CHECKS": True,
    }
}

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["uno_arena.accounts.signin.LimitedBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "signin"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "home"
CSRF_FAILURE_VIEW = "uno_arena.web.errors.csrf_failure"

OIDC_URL, OIDC_ONLY = env.oidc_url, env.oidc_only
OIDC_NAME = env.oidc_name if OIDC_URL else ""
if bool(OIDC_URL) != bool(env.oidc_client_id) or (OIDC_ONLY and not OIDC_URL):
    raise SettingError("OpenID Connect needs UNO_ARENA_OIDC_URL and UNO_ARENA_OIDC_CLIENT_ID.")
_provider = {
    # Identities are stored under this, so those of an earlier provider can't be mistaken for them.
    "provider_id": OIDC_URL,
    "name": OIDC_NAME,
    "client_id": env.oidc_client_id,
    "secret": env.oidc_secret,
    "settings": {"server_url": OIDC_URL.rstrip("/"), "oauth_pkce_enabled": True},
}
SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_provider] if OIDC_URL else []}}
SOCIALACCOUNT_ADAPTER = "uno_arena.web.accounts.school.Adapter"
ACCOUNT_EMAIL_VERIFICATION = "none"

# Mail

MAIL_ENABLED = env.mail_url is not None
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
if _mail := env.mail_url:
    _backend = "console" if _mail.scheme == "consolemail" else "smtp"
    EMAIL_BACKEND = f"django.core.mail.backends.{_backend}.EmailBackend"
    EMAIL_HOST = (_mail.host or "localhost").strip("[]")
    EMAIL_HOST_USER = unquote(_mail.username or "")
    EMAIL_HOST_PASSWORD = unquote(_mail.password or "")
    EMAIL_USE_TLS, EMAIL_USE_SSL = _mail.scheme == "smtp+tls", _mail.scheme == "smtp+ssl"
    EMAIL_PORT = _mail.port or (465 if EMAIL_USE_SSL else 587 if EMAIL_USE_TLS else 25)
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.mail_from

# Security

_public = urlsplit(SITE_URL)
_behind_tls = _public.scheme == "https"
TRUSTED_PROXIES = int(_behind_tls) if env.proxies is None else env.proxies

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.hosts]
if _public.hostname:
    ALLOWED_HOSTS.append(f"[{_public.hostname}]" if ":" in _public.hostname else _public.hostname)
    CSRF_TRUSTED_ORIGINS = [SITE_URL]

if _behind_tls:
    if DEBUG:
        raise SettingError(
            "UNO_ARENA_DEBUG would show the site's insides to anyone who visits "
            "UNO_ARENA_URL. Unset one of them."
        )
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _public.netloc
    # Health checks and Prometheus come from behind the proxy, in plain HTTP.
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_HSTS_PRELOAD = True
    SESSION_COOKIE_SECURE = True
    CSRF_COOKIE_SECURE = True

_plain_provider = ["http:"] if OIDC_URL.startswith("http:") else []
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF, "data:"],
        "font-src": [SELF],
        "connect-src": [SELF],
        # A browser applies this to redirects too, and a provider may pass people on to any host.
        "form-action": [SELF, "https:", *_plain_provider] if OIDC_URL else [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

# Logs

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "uno_arena.operations.logs.LogfmtFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "uno_arena": {"level": env.log_level.upper()},
        "django": {"handlers": [], "level": "INFO"},
        "django.request": {"level": "ERROR"},
        # It would warn of every request that waits for a thread.
        "waitress.queue": {"level": "ERROR"},
    },
}
