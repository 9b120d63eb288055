from chronicles.core.passwords import reset_path
from chronicles.services.accounts import make_token
from tests.access.table import (
    ACCOUNTS,
    ADMIN,
    ANYBODY,
    MEMBERS,
    OPERATOR,
    OWNER,
    OWNER_ALONE,
    STAFF,
    delete,
    get,
    patch,
    post,
)
from web.chronicle.forms.clauses import key_of

FOUNDER = OPERATOR
SELF_OR_ADMIN = "in 404 404 ok 403 ok"
ADMIN_OF_A_MEMBER = "in 404 404 403 403 ok"
SELF_OR_OPERATOR = "in 404 404 403 404 ok"


def rows(world):
    pia = world.player
    token = make_token(world.player.user, "bot")
    toughness = world.rules.powers["toughness"].modifiers[0]
    new = {"name": "Graz", "ruleset": "lotn", "time_zone": "UTC"}
    yield from [
        get("healthz", ANYBODY),
        get("api-schema", ANYBODY),
        get("api-docs", ANYBODY),
        get("start", ACCOUNTS),
        get("sign-in", ANYBODY),
        post("sign-out", ANYBODY),
        get("first-account", ANYBODY, "a-wrong-key"),
        get("reset-password", ANYBODY, *reset_path(pia.user).split("/")[2:4]),
        post("theme", ANYBODY),
        get("chronicles", ACCOUNTS),
        get("account", ACCOUNTS),
        get("change-password", ACCOUNTS),
        post("new-chronicle", FOUNDER, **new),
        post("revoke-token", OWNER_ALONE, token),
        get("site-accounts", OPERATOR),
        post("allow-chronicles", OPERATOR, pia.user),
        post("site-reset-link", OPERATOR, pia.user),
        get("home", MEMBERS),
        get("more", MEMBERS),
        post("first-steps", STAFF),
        get("settings", ADMIN),
        get("house-rules", MEMBERS),
        post("house-rules", "in 404 403 403 403 400"),
        get("catalogue", MEMBERS, of="dominate"),
        get("catalogue", MEMBERS, list="merit"),
        get("new-listing", STAFF, "traits"),
        get("listing", STAFF, "traits", "predator_type:siren"),
        get("api:traits-list", MEMBERS, kind="merit"),
        post("api:traits-list", STAFF, kind="merit", name="Ours", dots=[2]),
        get("api:traits-detail", MEMBERS, "merit:medium"),
        patch("api:traits-detail", STAFF, "merit:medium", availability="banned"),
        get("new-listing", STAFF, "powers"),
        get("listing", STAFF, "clans", "ventrue"),
        get("listing", STAFF, "powers", "toughness"),
        get("catalogue", MEMBERS, list="conditions"),
        get("new-clause", STAFF, "powers", "toughness", "outcomes"),
        post("new-clause", STAFF, "gear", "reach", "modifiers", changes="health", by=1),
        get("clause", STAFF, "powers", "toughness", "modifiers", key_of(toughness)),
        post("restore-figures", STAFF, "powers", "toughness"),
        post("api:traits-restore", STAFF, "merit:medium"),
        post("api:clans-restore", STAFF, "ventrue"),
        post("api:disciplines-restore", STAFF, "auspex"),
        post("api:powers-restore", STAFF, "toughness"),
        get("api:condition-entries-list", MEMBERS),
        post("api:condition-entries-list", STAFF, name="Soaked"),
        get("api:condition-entries-detail", MEMBERS, "prone"),
        patch("api:condition-entries-detail", STAFF, "prone", modifiers=[]),
        post("api:condition-entries-restore", STAFF, "prone"),
        get("api:gear-list", MEMBERS),
        post("api:gear-list", STAFF, name="Silvered", attacks=["melee"]),
        get("api:gear-detail", MEMBERS, "reach"),
        patch("api:gear-detail", STAFF, "reach", modifiers=[]),
        post("api:gear-restore", STAFF, "reach"),
        get("log", ADMIN),
        post("playing", STAFF, playing="yes"),
        get("people", STAFF),
        get("person", ADMIN, pia),
        post("remove-member", SELF_OR_ADMIN, pia),
        post("reset-link", ADMIN, pia),
        get("api:accounts-list", ACCOUNTS),
        patch("api:accounts-detail", SELF_OR_OPERATOR, pia.user, may_create_chronicles=True),
        post("api:accounts-reset-link", SELF_OR_OPERATOR, pia.user),
        get("api:tokens-list", ACCOUNTS),
        post("api:tokens-list", ACCOUNTS, name="bot"),
        get("api:tokens-detail", OWNER_ALONE, token),
        delete("api:tokens-detail", OWNER_ALONE, token),
        get("api:chronicles-list", ACCOUNTS),
        post("api:chronicles-list", FOUNDER, **new),
        get("api:chronicles-detail", MEMBERS),
        patch("api:chronicles-detail", ADMIN, name="Graz"),
        get("api:members-list", MEMBERS),
        post("api:members-playing", STAFF, playing=True),
        get("api:members-detail", OWNER, pia),
        patch("api:members-detail", ADMIN_OF_A_MEMBER, pia, role="admin"),
        delete("api:members-detail", SELF_OR_ADMIN, pia),
        post("api:members-reset-link", ADMIN_OF_A_MEMBER, pia),
        get("api:log-list", ADMIN),
    ]
    for kind, slug in {"clans": "ventrue", "disciplines": "auspex", "powers": "compel"}.items():
        yield get(f"api:{kind}-list", MEMBERS)
        yield post(f"api:{kind}-list", STAFF, name="Ours", discipline="auspex")
        yield get(f"api:{kind}-detail", MEMBERS, slug)
        yield patch(f"api:{kind}-detail", STAFF, slug, notes="Corrected")
