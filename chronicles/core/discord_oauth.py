"""Asking Discord who somebody is. It is asked for no address, and no token is kept."""

import logging
from typing import TYPE_CHECKING

import pydantic
from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from chronicles.core.errors import Conflict

if TYPE_CHECKING:
    from authlib.integrations.requests_client import OAuth2Session

logger = logging.getLogger("seneschal.discord")
TIMEOUT = 5


class Identity(pydantic.BaseModel):
    id: str = pydantic.Field(pattern="^[0-9]{1,32}$")
    username: str = pydantic.Field(pattern=r"^[^\x00]{1,100}$")


def credentials() -> tuple[str, str]:
    """The id and secret of the site's Discord application."""
    return settings.DISCORD_CLIENT_ID, settings.DISCORD_CLIENT_SECRET


def is_set_up() -> bool:
    return all(credentials())


def _client() -> "OAuth2Session":
    from authlib.integrations.requests_client import OAuth2Session  # it is slow to import

    return OAuth2Session(
        *credentials(),
        scope="identify",
        redirect_uri=settings.PUBLIC_URL + reverse("discord-return"),
        default_timeout=TIMEOUT,
    )


def consent_page() -> tuple[str, str]:
    """Where to send her, and the state that she must bring back."""
    with _client() as client:
        url, state = client.create_authorization_url(settings.DISCORD_CONSENT_PAGE)
    return url, state


def identify(code: str) -> Identity:
    from authlib.common.errors import AuthlibBaseError

    try:
        with _client() as client:
            client.fetch_token(
                f"{settings.DISCORD_API}/oauth2/token", grant_type="authorization_code", code=code
            )
            reply = client.get(f"{settings.DISCORD_API}/users/@me")
        reply.raise_for_status()
        return Identity.model_validate_json(reply.content)
    except (AuthlibBaseError, OSError, ValueError) as error:
        # Its text may hold a token. Discord's own code, such as `invalid_client`, does not.
        logger.error("Discord signed nobody in: %.60r.", getattr(error, "error", type(error)))
        raise Conflict(_("Discord did not say who you are. Try again in a moment.")) from None
