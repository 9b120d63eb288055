"""Settings from the addresses of the database and the mail server."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import quote, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

Config = dict[str, Any]
WITH_PASSWORD = re.compile(r"(\w[\w+]*://[^:/]*:)(.*)(@[^@]*)")
STARTTLS_PORT = 587


def _is_sound(url: str) -> bool:
    """False where a character of the password has been taken for the end of the host."""
    try:
        parts = urlsplit(url)
        has_options = parts.path and "=" in parts.query.partition("@")[0]  # /name?user=ada@club
        rest = parts.path + parts.fragment + ("" if has_options else parts.query)
        return parts.port != 0 and "@" not in rest
    except ValueError:
        return False


def _read(variable: str, url: str, parse: Callable[[str], Config]) -> Config:
    """A password may be pasted as it is, but for `%`."""
    if not _is_sound(url) and (found := WITH_PASSWORD.fullmatch(url)):
        url = found[1] + quote(found[2], safe="%") + found[3]
    try:
        if "://" in url:
            return parse(url)
    except (ValueError, ImproperlyConfigured):
        pass  # its text may hold the password
    form = "scheme://user:password@host:port"
    raise ImproperlyConfigured(f"{variable} cannot be read. It has the form {form}.")


def database(url: str) -> Config:
    config = _read("DATABASE_URL", url, environ.Env.db_url_config)
    if not config.get("ENGINE", "").endswith((".sqlite3", ".postgresql")):
        raise ImproperlyConfigured("DATABASE_URL must start with postgres:// or sqlite://.")
    return config


def mail_server(url: str) -> Config:
    config = _read("SENESCHAL_SMTP_URL", url, environ.Env.email_url_config)
    login = f"{config['EMAIL_HOST_USER']}{config['EMAIL_HOST_PASSWORD']}"
    if not login.isascii():  # smtplib cannot send it, so every mail would fail
        raise ImproperlyConfigured(
            "The user name and password in SENESCHAL_SMTP_URL may hold only ASCII characters. "
            "Change the password at your mail provider, or make an app password there."
        )
    # django-environ takes smtps for STARTTLS. Elsewhere it means TLS from the first byte.
    if url.startswith("smtps:") and config["EMAIL_PORT"] != STARTTLS_PORT:
        config |= {"EMAIL_USE_TLS": False, "EMAIL_USE_SSL": True}
    if url.startswith("smtp"):
        config["EMAIL_BACKEND"] = "chronicles.core.smtp.EmailBackend"
    return config
