from django.utils import timezone

from chronicles.models import DiscordAccount
from chronicles.models.accounts import token_digest
from chronicles.services import pairing
from tests.access.table import ACCOUNTS, ANYBODY, OWNER_ALONE, delete, get, post


def rows(world):
    pia = world.player.user
    pia.email = "pia@example.org"
    pia.confirmed_email = pia.email
    pia.save()
    pia.sign_in_links.create(digest=token_digest("key"), address=pia.email)
    linked = DiscordAccount.objects.create(
        user=pia, discord_id="1", name="nightowl", proved_at=timezone.now()
    )
    return [
        get("ask-for-link", ANYBODY),
        get("sign-in-by-link", ANYBODY, "key"),
        get("first-device", ACCOUNTS),
        post("new-device-code", ACCOUNTS),
        get("second-device", ANYBODY, pairing.begin(pia).code),
        get("discord-account", ACCOUNTS),
        post("unlink-discord", ACCOUNTS),
        get("api:discord-accounts-list", ACCOUNTS),
        delete("api:discord-accounts-detail", OWNER_ALONE, linked),
        # Mail and Discord are off unless they are set up.
        post("ask-for-link", "refused " * 6, name="pia"),
        post("api:sign-in-links-list", "409 " * 6, name="pia"),
        get("discord", "404 " * 6),
        get("discord-return", "404 " * 6),
    ]
