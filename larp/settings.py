"""Safe as it comes. docs/api.md lists the settings."""

import os
import secrets
import zoneinfo
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.core.exceptions import ImproperlyConfigured

from hosting import addresses, stored
from larp import __version__
from larp.home_folder import home_folder, secret_key

django_stubs_ext.monkeypatch()
env = environ.Env()  # not for text: it takes a value that starts with $ for another variable's name
zoneinfo.reset_tzpath([])  # the pinned tzdata, and not the system's, which may be years old

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates and styles inside this package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
HOME = home_folder()
# Read here, and not by a shell or systemd, each of which gives `$` and `<` a meaning of its own.
environ.Env.read_env(HOME / "settings.env", encoding="utf-8-sig")
DEMO = env.bool("SENESCHAL_DEMO", False)
DEBUG = env.bool("SENESCHAL_DEBUG", False)
SECRET_KEY = os.environ.get("SENESCHAL_SECRET_KEY", "") or secret_key(HOME)

VERSION = __version__
RUN = os.environ.setdefault("SENESCHAL_RUN", secrets.token_hex(16))  # shared by a server's workers
# A variable, or a line of settings.env, wins over what the site's own forms have stored.
GIVEN = {name: value for name, value in os.environ.items() if name.startswith("SENESCHAL_")}
_chosen = stored.read(HOME) | GIVEN
if not _chosen.get("SENESCHAL_URL"):  # the stored ones need it, and must not keep the site down
    _chosen = GIVEN
# The launcher sets these.
LAPTOP_PORT = os.environ.get("SENESCHAL_LAPTOP_PORT", "")
PHONES_ADDRESS = os.environ.get("SENESCHAL_PHONES", "")

PUBLIC_URL = _chosen.get("SENESCHAL_URL", "").rstrip("/")
if PUBLIC_URL and not PUBLIC_URL.startswith(("https://", "http://")):
    raise ImproperlyConfigured("SENESCHAL_URL must start with https:// or http://.")
BIND = os.environ.get("SENESCHAL_BIND", "") or "127.0.0.1"
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if env.bool("SENESCHAL_LAN", False):
    ALLOWED_HOSTS = ["*"]  # a laptop at a venue goes by whatever address the router gave it
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_PROXY = PUBLIC_URL.startswith("https://")
if BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

DISCORD_API = "https://discord.com/api/v10"
MOCK_PUSH_SERVICES: tuple[str, ...] = ()  # for tests alone, so no variable sets it
DISCORD_CONSENT_PAGE = "https://discord.com/oauth2/authorize"
DISCORD_CLIENT_ID = "" if DEMO else _chosen.get("SENESCHAL_DISCORD_CLIENT_ID", "")
DISCORD_CLIENT_SECRET = _chosen.get("SENESCHAL_DISCORD_CLIENT_SECRET", "")
if DISCORD_CLIENT_ID and not (DISCORD_CLIENT_SECRET and PUBLIC_URL):
    raise ImproperlyConfigured(
        "SENESCHAL_DISCORD_CLIENT_ID needs SENESCHAL_DISCORD_CLIENT_SECRET and SENESCHAL_URL."
    )
SENDS_MAIL = bool(_chosen.get("SENESCHAL_SMTP_URL", "")) and not DEMO
if SENDS_MAIL:
    if not PUBLIC_URL:
        raise ImproperlyConfigured("Mail holds links, so SENESCHAL_SMTP_URL needs SENESCHAL_URL.")
    vars().update(addresses.mail_server(_chosen["SENESCHAL_SMTP_URL"]))
    DEFAULT_FROM_EMAIL = _chosen.get("SENESCHAL_MAIL_FROM", "") or f"seneschal@{ALLOWED_HOSTS[-1]}"
EMAIL_TIMEOUT = 20
if PHONES_ADDRESS and not BEHIND_PROXY:
    PUBLIC_URL = f"http://{PHONES_ADDRESS}:{LAPTOP_PORT}"

MAX_WAL_SIZE = 4 * 1024 * 1024
DATABASES: dict[str, dict[str, Any]] = {
    "default": addresses.database(url)
    if (url := os.environ.get("DATABASE_URL", ""))
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "seneschal.sqlite3"}
}
_database = DATABASES["default"]
if _database["ENGINE"].endswith("sqlite3"):
    _database["CONN_MAX_AGE"] = None
    # Without IMMEDIATE a second writer fails at once instead of waiting its turn.
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        # larp/checkpoints.py makes the checkpoints, once the log has outgrown this size.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA wal_autocheckpoint=0; "
        f"PRAGMA journal_size_limit={MAX_WAL_SIZE}",
    }
else:
    _database["CONN_HEALTH_CHECKS"] = True
    # The pause between tries to reconnect doubles until they are given up. The next request
    # starts them over, so giving up soon is what brings the site back soon.
    _pool = {"min_size": 1, "max_size": 10, "timeout": 10, "reconnect_timeout": 3}
    _database.setdefault("OPTIONS", {})["pool"] = _pool
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "larp",
    "exchange",
    "story",
    "conflicts",
    "disciplines",
    "characters",
    "chronicles",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "template_partials",
    "rest_framework",
    "drf_spectacular",
]
MIDDLEWARE = [
    "larp.logs.request_log",
    "larp.checkpoints.after_writes",
    "web.site.pages.common.run_at_any_address",
    "django.middleware.security.SecurityMiddleware",
    "web.common.live.unchanged_polls",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "web.common.middleware.Slashes",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "web.accounts.pages.signing_out.finish_signing_out",
    "web.common.languages.readers_language",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "web.common.middleware.private_replies",
    "web.common.middleware.input_limits",
    "web.common.middleware.TooManyTries",
    "web.common.taps.only_as_its_author",
    "web.common.taps.redirects_as_headers",
    "web.common.once.once_only",
]
ROOT_URLCONF = "larp.urls"
WSGI_APPLICATION = "larp.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
                "web.common.tags",
                "web.common.widget_tags",
                "web.help.tags",
                "web.site.tags",
            ],
            "libraries": {"night": "web.night.tags"},
        },
    }
]
# In each worker's memory. A cache only saves work, so servers need not share one.
_in_memory = "django.core.cache.backends.locmem.LocMemCache"
CACHES = {
    "default": {"BACKEND": _in_memory},
    "template_fragments": {"BACKEND": _in_memory, "LOCATION": "fragments"},
    "panels": {"BACKEND": _in_memory, "LOCATION": "panels", "OPTIONS": {"MAX_ENTRIES": 10_000}},
    "pools": {"BACKEND": _in_memory, "LOCATION": "pools", "OPTIONS": {"MAX_ENTRIES": 1500}},
}
FORM_RENDERER = "web.common.forms.Renderer"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static", ("manual/images", ASSETS / "docs" / "images")]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "larp.static_files.VersionedStorage"},
}
WHITENOISE_USE_FINDERS = True  # served from where they lie, so there is no collectstatic step
# So a later visit asks for the page alone. Their addresses hold a version, but for the font's.
WHITENOISE_IMMUTABLE_FILE_TEST = r"\.(css|js|svg|woff2)$"

AUTH_USER_MODEL = "chronicles.User"
PASSWORD_HASHERS = ["chronicles.core.passwords.Hasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
PASSWORD_RESET_TIMEOUT = 24 * 3600
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "start"
# Browsers share cookies between ports, and the demo must not sign anybody out of the real site.
SESSION_COOKIE_NAME = "seneschal_demo" if DEMO else "seneschal"
SESSION_COOKIE_AGE = 90 * 24 * 3600  # games are a month apart
CSRF_FAILURE_VIEW = "web.common.errors.stale_form"

DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2000
UPLOAD_MAX_SIZE = 20 * 1024 * 1024
BACKUP_MAX_SIZE = 150 * 1024 * 1024
MAX_WAITING_BYTES = 10 * UPLOAD_MAX_SIZE  # of all the bodies that one worker holds on disk
REQUEST_TIMEOUT = 20  # seconds for which a request's body may stall
# Seconds that a connection may take over its next request's headers. A proxy must be the one to
# hang up, or it may send a POST just as the server does. Caddy waits two minutes.
IDLE_TIMEOUT = 150 if BEHIND_PROXY else REQUEST_TIMEOUT

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

LANGUAGE_CODE = "en-gb"
# Each by its own name. With one English, a browser that asks for any English gets that one.
LANGUAGES = [("en-gb", "English"), ("pt-br", "Português do Brasil")]
MODEL_TRANSLATED = ["pt-br"]
FORMAT_MODULE_PATH = "larp.formats"
TIME_ZONE = "UTC"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "web.common.tokens.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["web.common.parsing.JSONParser"],
    "DEFAULT_PAGINATION_CLASS": "web.common.paging.Pagination",
    "DEFAULT_SCHEMA_CLASS": "web.common.schema.Schema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "web.common.errors.api_error",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Seneschal",
    "DESCRIPTION": "Send `Authorization: Token <key>`. Make a token on your account page.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": r"/api/v1(/chronicles/\{chronicle_id\})?",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    # Without the usual hook, choices stay inline. Naming them would add to the contract.
    "POSTPROCESSING_HOOKS": ["web.common.schema.without_limits_on_replies"],
}

LOG_LEVEL = (os.environ.get("SENESCHAL_LOG", "") or "warning").upper()
if LOG_LEVEL not in ("INFO", "WARNING", "ERROR"):
    raise ImproperlyConfigured("SENESCHAL_LOG must be info, warning or error.")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s %(message)s"}},
    "filters": {"discreet": {"()": "larp.logs.WithoutAddresses"}},
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "line", "filters": ["discreet"]}
    },
    "loggers": {
        "django": {"handlers": ["console"], "level": "ERROR"},
        "seneschal": {"handlers": ["console"], "level": LOG_LEVEL},
    },
}
