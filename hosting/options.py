"""The public address, mail and Discord sign-in: trying them, and keeping them."""

from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.urls import reverse
from django.utils.translation import gettext as _

from chronicles.core import mail
from chronicles.core.errors import Conflict
from chronicles.models import User
from chronicles.services.accounts import require_operator
from hosting import addresses, restarts, stored
from hosting.operators import confirm_operator

URL = "SENESCHAL_URL"
SMTP_URL = "SENESCHAL_SMTP_URL"
MAIL_FROM = "SENESCHAL_MAIL_FROM"
DISCORD_ID = "SENESCHAL_DISCORD_CLIENT_ID"
DISCORD_SECRET = "SENESCHAL_DISCORD_CLIENT_SECRET"
TIMEOUT = 5


def current() -> dict[str, str]:
    values: dict[str, str] = stored.read(settings.HOME) | settings.GIVEN
    return values


def save(operator: User, changes: dict[str, str], password: str) -> None:
    """The server restarts to take them up. Those that a variable sets are left alone."""
    require_operator(operator)
    changes = {name: value for name, value in changes.items() if name not in settings.GIVEN}
    if not changes:
        raise Conflict(_("An environment variable sets this, so it cannot be changed here."))
    confirm_operator(operator, password)  # these say where everybody's links to sign in go
    wanted = current() | changes
    if not wanted.get(URL) and (wanted.get(SMTP_URL) or wanted.get(DISCORD_ID)):
        raise Conflict(_("Mail and Discord sign-in need the site to have a public address."))
    if wanted.get(DISCORD_ID) and not wanted.get(DISCORD_SECRET):
        raise Conflict(_("Discord sign-in needs both the client ID and the secret."))
    if changes.get(URL):
        try_address(operator, changes[URL])  # a wrong one would shut her out of this page
    try:
        stored.write(settings.HOME, changes)
        restarts.ask()
    except OSError as error:
        raise Conflict(_("That could not be saved (%s).") % error.strerror) from error


def try_address(operator: User, url: str) -> None:
    import requests  # it is slow to import

    require_operator(operator)
    expected = settings.RUN.encode()
    try:
        with requests.get(
            url + reverse("site-run"), timeout=TIMEOUT, allow_redirects=False, stream=True
        ) as reply:
            answer = next(reply.iter_content(len(expected) + 1), b"")
    except requests.exceptions.SSLError:
        raise Conflict(_("That address has no valid certificate.")) from None
    except (OSError, ValueError):
        raise Conflict(_("Nothing answers at that address.")) from None
    if answer != expected:
        raise Conflict(_("Something answers at that address, but it is not this site."))


def try_mail(operator: User, url: str, sender: str, to: str) -> None:
    require_operator(operator)
    server = addresses.mail_server(url)
    backend = get_connection(
        "chronicles.core.smtp.EmailBackend",
        host=server["EMAIL_HOST"],
        port=server["EMAIL_PORT"],
        # Never None, for which Django would send the password of the server now in use.
        username=server["EMAIL_HOST_USER"] or "",
        password=server["EMAIL_HOST_PASSWORD"] or "",
        use_tls=server.get("EMAIL_USE_TLS", False),
        use_ssl=server.get("EMAIL_USE_SSL", False),
        timeout=TIMEOUT,
    )
    sender = sender or f"seneschal@{urlsplit(settings.PUBLIC_URL).hostname or 'localhost'}"
    subject = _("A test from Seneschal")
    try:
        EmailMessage(
            subject, _("Your site can send mail."), sender, [to], connection=backend
        ).send()
    except (OSError, ValueError) as error:
        advice = _("Check the server’s name, its port and the password.")
        raise Conflict(f"{mail.reason_for(error).removesuffix('.')}. {advice}") from None


def try_discord(operator: User, client_id: str, secret: str) -> None:
    """Asks for a token of the application's own, which Discord gives only for the right secret."""
    import requests

    require_operator(operator)
    try:
        reply = requests.post(
            f"{settings.DISCORD_API}/oauth2/token",
            {"grant_type": "client_credentials", "scope": "identify"},
            auth=(client_id, secret),
            timeout=TIMEOUT,
            allow_redirects=False,
        )
    except OSError:
        raise Conflict(_("Discord could not be reached.")) from None
    if reply.status_code in (400, 401):
        raise Conflict(_("Discord does not know that client ID and secret."))
    if reply.status_code != 200:
        raise Conflict(_("Discord answered with error %d. Try again later.") % reply.status_code)
