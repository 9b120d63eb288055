"""How a table of expected access is written. Each module beside this has `rows(world)`."""

from dataclasses import dataclass, field

from django.urls import NoReverseMatch, reverse

from tests.cast import Cast

# "in" is a request to sign in, and "ok" any other answer below 400 that brings no error message.
PEOPLE = "anonymous stranger other owner storyteller admin"
ANYBODY = "ok  ok  ok  ok  ok  ok"
ACCOUNTS = "in  ok  ok  ok  ok  ok"
OPERATOR = "in  403 403 403 403 ok"  # the admin also runs the site
MEMBERS = "in  404 ok  ok  ok  ok"
OWNER = "in  404 404 ok  ok  ok"  # and staff; another player cannot tell that it exists
OWNER_ACTS = "in  404 403 ok  ok  ok"  # another player knows of it, and may not
OWNER_ALONE = "in  404 404 ok  404 404"
STAFF = "in  404 403 403 ok  ok"
STAFF_KNOW = "in  404 404 404 ok  ok"
ADMIN = "in  404 403 403 403 ok"

# Planted in the world. The walk looks for each in every answer to those named.
STORYTELLERS_ONLY = "qq-storyteller"
HIDDEN_NAME = "Qq-hidden"
OWNERS_ONLY = "qq-private"
KEPT_FROM = {
    STORYTELLERS_ONLY: ("anonymous", "stranger", "other", "owner"),
    HIDDEN_NAME: ("anonymous", "stranger", "other", "owner"),
    OWNERS_ONLY: ("anonymous", "stranger", "other"),
}


class World(Cast):
    """`hero` is the owner's (Pia's), `rival` the other player's, and `hidden` is unlisted."""

    def __init__(self):
        super().__init__()
        self.admin.user.runs_site = True
        self.admin.user.save()
        notes = {"storyteller_notes": STORYTELLERS_ONLY, "notes": OWNERS_ONLY}
        self.hero = self.vampire(
            "Isolde", "ventrue", self.player, xp=50, fields=notes, dominate=["compel"]
        )
        self.rival = self.vampire("Mateo", "lasombra", self.other, oblivion=["shadow-cloak"])
        self.hidden = self.vampire(HIDDEN_NAME, "brujah", celerity=["cats-grace"])


@dataclass
class Row:
    """`args` leave out the chronicle's id. `data` is a GET's query, or the body."""

    method: str
    name: str
    expected: str
    args: tuple = ()
    data: dict = field(default_factory=dict)

    def url(self, world):
        args = [getattr(arg, "pk", arg) for arg in self.args]
        try:
            return world.url(self.name, *args)
        except NoReverseMatch:
            return reverse(self.name, args=args)


def _method(method):
    return lambda name, expected, /, *args, **data: Row(method, name, expected, args, data)


get, post, patch, delete = map(_method, ("get", "post", "patch", "delete"))
