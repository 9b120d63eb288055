"""A Discord account opens only the account that was made with it, or that its owner linked."""

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.core.discord_oauth import Identity
from chronicles.core.errors import Conflict
from chronicles.models import DiscordAccount, User
from chronicles.services.accounts import confirm_password


def recognise(identity: Identity) -> User | None:
    linked = DiscordAccount.objects.filter(discord_id=identity.id)
    linked.update(name=identity.username, proved_at=timezone.now())
    return User.objects.filter(discord__in=linked).first()


def attach(user: User, identity: Identity) -> None:
    """For an account that is being made, or whose owner has just proved herself."""
    try:
        with transaction.atomic():
            DiscordAccount.objects.create(
                user=user, discord_id=identity.id, name=identity.username, proved_at=timezone.now()
            )
    except IntegrityError:
        message = _("That Discord account, or this account, is linked already. Unlink it first.")
        raise Conflict(message) from None


def link(user: User, identity: Identity, password: str = "") -> None:
    confirm_password(user, password)  # or a borrowed phone would give a lasting way in
    attach(user, identity)


def unlink(user: User) -> None:
    if not user.has_usable_password():
        raise Conflict(_("Set a password first, or you could not sign in again."))
    DiscordAccount.objects.filter(user=user).delete()
