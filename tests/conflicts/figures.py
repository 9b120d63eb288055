"""Short ways to give somebody a power or a modifier, and to read what it did."""

from chronicles.services.catalogue import add_listing
from conflicts.services import effects
from conflicts.services.scenes import bring_into_scene
from tests.cast import Api


def joins(night, name, player=None, **ratings):
    made = night.vampire(name, "caitiff", player, fields={"listed": True}, **ratings)
    bring_into_scene(night.storyteller, night.scene, [made])
    return made


def sheet(member, who):
    return Api(member).get(f"characters/{who.pk}/").json()


def held(member, who):
    found = Api(member).get(f"characters/{who.pk}/conditions/").json()["results"]
    return [x["condition"] for x in found]


def attack(night, who, target, route="", **fields):
    fields = {"character": who.pk, "target": target.pk, "attack": "brawl", **fields}
    return Api(night.storyteller).post(f"challenges/{route}", **fields)


def own_power(night, **facts):
    facts = {"name": "Hex", "discipline": "oblivion", "duration": "scene", **facts}
    made = add_listing(night.admin, "powers", facts)
    for member in (night.storyteller, night.player, night.other):
        member.refresh_from_db()
    return made.slug


def hex_on(night, target, modifier, **options):
    slug = own_power(night, modifiers=[{"on": "target", **modifier}])
    return effects.add_effect(night.storyteller, target, user=night.selene, power=slug, **options)
