from characters.services import claims
from tests.access.table import MEMBERS, OWNER, OWNER_ALONE, STAFF, STORYTELLERS_ONLY, get, post
from tests.exchange.bring import bring


def rows(world):
    roster = f"Name,Email,Auspex\nAnna,{STORYTELLERS_ONLY}@example.org,1\nBoris,b@example.org,1"
    bring(world.admin, roster)
    anna, boris = world.chronicle.characters.filter(name__in=["Anna", "Boris"])
    claim = claims.claim(world.player, anna)
    return [
        get("claim", MEMBERS),
        post("claim", MEMBERS, character=boris),
        post("withdraw-claim", OWNER_ALONE, claim),
        get("claims", STAFF),
        post("decide-claims", STAFF, claims=claim, decision="confirm"),
        post("decide-claims", STAFF, claims=claim, decision="decline"),
        get("sheet", MEMBERS, anna),
        get("roster-invites", STAFF),
        post("roster-invites", STAFF, character=anna, address="jo@example.org"),
        get("api:claims-list", MEMBERS),
        get("api:claims-offered", MEMBERS),
        post("api:claims-list", MEMBERS, character=boris),
        get("api:claims-detail", OWNER, claim),
        post("api:claims-withdraw", OWNER_ALONE, claim),
        post("api:claims-confirm", STAFF, claim),
        post("api:claims-decline", STAFF, claim),
        post("api:claims-confirm-many", STAFF, ids=[claim]),
        post("api:claims-decline-many", STAFF, ids=[claim]),
        get("api:roster-addresses-list", STAFF),
        post("api:roster-addresses-list", STAFF, character=anna, address="jo@example.org"),
        # Mail is off unless it is set up.
        post("send-roster-invites", "in 404 403 403 refused refused"),
        post("api:roster-addresses-invite", "in 404 403 403 409 409"),
    ]
