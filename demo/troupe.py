"""A sample chronicle's people and characters."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from random import Random
from typing import Any

from characters.models import Character
from characters.queries.story import LISTS
from characters.services import claims
from characters.services.portraits import upload_portrait
from characters.services.sheets import create_character, edit_character
from chronicles.models import Member, Role, User
from chronicles.services import accounts
from chronicles.services.chronicles import create_chronicle
from demo.portraits import cameo
from demo.sheets import deal_sheet
from rulebook.rulesets.rules import Rules

PLAYERS = "alex bo chris dana eli fran gus hana ivo jo kai lee mika noa"


@dataclass
class Troupe:
    script: dict[str, Any]  # its part of casts.toml
    dice: Random
    admin: Member
    storyteller: Member
    player: Member
    played: list[Character]  # the demo player's first
    others: list[Character]  # the storytellers'

    def named(self, name: str) -> Character:
        return self.admin.chronicle.characters.get(name__startswith=name)


def account(name: str) -> User:
    known = User.objects.named(name).first()
    return known or accounts.save_account(accounts.new_account(name, None))


def _join(admin: Member, name: str, role: str = Role.PLAYER) -> Member:
    return claims.accept_invite(account(name), claims.invite(admin, role, uses=1))


def story_for(dice: Random, rules: Rules, script: dict[str, Any]) -> dict[str, Any]:
    told: dict[str, Any] = {"sire": dice.choice(script["sires"])}
    for part, lines in script["story"].items():
        least = rules.ruleset.creation.required.get(part, 1)
        told[part] = dice.sample(lines, least) if part in LISTS else dice.choice(lines)
    return told


def gather(ruleset: str) -> Troupe:
    script = tomllib.loads(files("demo").joinpath("casts.toml").read_text("utf-8"))[ruleset]
    place = {key: script[key] for key in ("name", "time_zone", "latitude", "longitude")}
    admin = create_chronicle(accounts.ensure_founder("admin"), ruleset=ruleset, **place)
    storyteller = _join(admin, "storyteller", Role.STORYTELLER)
    rules = admin.rules
    players = [_join(admin, name) for name in ("player", *PLAYERS.split())] + [storyteller]
    dice = Random(ruleset)
    played = [
        create_character(
            admin,
            deal_sheet(dice, rules, "vampire", clan),
            name=name,
            player=player,
            public_notes=notes,
            **story_for(dice, rules, script),
            signs=["The lights flicker", "A dog begins to howl"] if rules.ruleset.has_signs else [],
            storyteller_notes="Owes the Prince a boon, and does not know it yet.",
        )
        for (name, clan, notes), player in zip(script["players"], players, strict=True)
    ]
    others = [
        create_character(
            storyteller,
            deal_sheet(dice, rules, creature, clan, elder=True),
            name=name,
            listed=bool(notes),
            **story_for(dice, rules, script) if creature == "vampire" else {},
            public_notes=notes,
        )
        for name, creature, clan, notes in script["others"]
    ]
    for character in (*played, *others):
        if character.creature == "ghoul":
            edit_character(storyteller, character, {"domitor": others[0]})
        if character.listed:
            upload_portrait(storyteller, character, cameo(dice))
    return Troupe(script, dice, admin, storyteller, players[0], played, others)


def player_of(character: Character) -> Member:
    assert character.player
    return character.player
