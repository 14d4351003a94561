"""Django's settings. What an operator can change is in `environment`."""

from typing import Any
from urllib.parse import urlsplit

from csp.constants import NONE, SELF

from uno_arena import environment as env
from uno_arena.data_folder import make_folder, stored_secret

env.refuse_misspellings()

# The arena's own

DATA_DIR = env.DATA.read()
REDIS_URL = env.REDIS_URL.read()
SITE_URL = env.URL.read()
SANDBOX = env.SANDBOX.read()
SPARE_SANDBOXES = env.SPARE_SANDBOXES.read()
SANDBOX_RUNTIME = env.RUNTIME.read() or None
UPLOADS_PER_HOUR = env.UPLOADS_PER_HOUR.read()
SIGNUPS_PER_HOUR = env.SIGNUPS_PER_HOUR.read()
SIGNIN_ATTEMPTS = env.SIGNIN_ATTEMPTS.read()
CHALLENGES_PER_HOUR = env.CHALLENGES_PER_HOUR.read()
TRIALS_PER_HOUR = env.TRIALS_PER_HOUR.read()
TABLES_PER_HOUR = env.TABLES_PER_HOUR.read()
REVIEWS_PER_HOUR = env.REVIEWS_PER_HOUR.read()
LOGS_PER_MINUTE = env.LOGS_PER_MINUTE.read()
LEASE_SECONDS = env.LEASE_SECONDS.read()
POLL_SECONDS = env.POLL_SECONDS.read()
RECORD_DAYS = env.RECORD_DAYS.read()
OUTPUT_DAYS = env.OUTPUT_DAYS.read()
METRICS_TOKEN = env.METRICS_TOKEN.read()

# Django

DEBUG = env.DEBUG.read()
SECRET_KEY = env.SECRET_KEY.read() or stored_secret(DATA_DIR)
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
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "uno_arena.web.middleware.BodyLimit",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "uno_arena.jobs.middleware.WakeAfterWrites",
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

_database: dict[str, Any] = env.DATABASE_URL.read() or {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": make_folder(DATA_DIR) / "arena.sqlite3",
}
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

# Mail

_mail = env.MAIL_URL.read()
MAIL_ENABLED = bool(_mail)
EMAIL_BACKEND = _mail.get("EMAIL_BACKEND", "django.core.mail.backends.dummy.EmailBackend")
EMAIL_HOST = _mail.get("EMAIL_HOST") or "localhost"
EMAIL_HOST_USER = _mail.get("EMAIL_HOST_USER") or ""
EMAIL_HOST_PASSWORD = _mail.get("EMAIL_HOST_PASSWORD") or ""
EMAIL_USE_TLS = _mail.get("EMAIL_USE_TLS", False)
EMAIL_USE_SSL = _mail.get("EMAIL_USE_SSL", False)
EMAIL_PORT = _mail.get("EMAIL_PORT") or (465 if EMAIL_USE_SSL else 587 if EMAIL_USE_TLS else 25)
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.MAIL_FROM.read()

# Security

_public = urlsplit(SITE_URL)
_behind_tls = _public.scheme == "https"
_proxies = env.PROXIES.read()
TRUSTED_PROXIES = int(_behind_tls) if _proxies is None else _proxies

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.HOSTS.read()]
if _public.hostname:
    ALLOWED_HOSTS.append(f"[{_public.hostname}]" if ":" in _public.hostname else _public.hostname)
    CSRF_TRUSTED_ORIGINS = [SITE_URL]

if _behind_tls:
    if DEBUG:
        raise env.SettingError(
            f"{env.DEBUG.name} would show the site's insides to anyone who visits "
            f"{env.URL.name}. Unset one of them."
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

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF, "data:"],
        "font-src": [SELF],
        "connect-src": [SELF],
        "form-action": [SELF],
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
        "uno_arena": {"level": env.LOG_LEVEL.read().upper()},
        "django": {"handlers": [], "level": "INFO"},
        "django.request": {"level": "ERROR"},
        # It would warn of every request that waits for a thread.
        "waitress.queue": {"level": "ERROR"},
    },
}
