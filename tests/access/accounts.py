from characters.services import claims
from tests.access.table import ACCOUNTS, ANYBODY, OPERATOR, OWNER_ALONE, get, patch, post


def rows(world):
    pia = world.player.user
    invite = claims.invite(world.storyteller)
    for user in (pia, world.admin.user):
        user.set_unusable_password()
        user.save()
    return [
        get("forgotten-password", ANYBODY),
        get("service-worker", ANYBODY),
        get("offline-copy", OWNER_ALONE, pia),
        get("mail-settings", ACCOUNTS),
        get("delete-account", ACCOUNTS),
        post("share-site", OPERATOR, pia),
        post("language", ACCOUNTS, language=""),
        get("api:accounts-language", ACCOUNTS),
        patch("api:accounts-language", ACCOUNTS, language=""),
        get("api:accounts-mail", ACCOUNTS),
        patch("api:accounts-mail", ACCOUNTS, wants_mail=False),
        post("api:accounts-share-site", "in 404 404 403 404 ok", pia),
        post("api:accounts-delete", "in 404 404 ok 404 404", pia),
        # Mail is off unless it is set up.
        post("forgotten-password", "refused " * 6, name="pia"),
        post("invite", "in 404 403 403 400 400", invite, address="new@example.org"),
        post("api:password-resets-list", "409 " * 6, name="pia"),
        post("api:invites-mail", "in 404 403 403 409 409", invite, address="new@example.org"),
    ]
