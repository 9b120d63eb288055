"""Tonight's game, stopped in the middle: a court with a clash on offer, and a fight outside."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from characters.models import Character
from chronicles.services.catalogue import add_listing
from conflicts.models import Activation, Clash, Item, Scene
from conflicts.queries.lineup import Side
from conflicts.services import (
    activations,
    attention,
    challenges,
    clashes,
    combat,
    conditions,
    dodging,
    effects,
    following,
    items,
    scenes,
    trackers,
)
from demo import phones
from demo.troupe import Troupe
from rulebook.play.clash import Basis

CLUBS_OWN_POWER = {
    "name": "Viennese Waltz",
    "discipline": "presence",
    "level": 3,
    "summary": "Whoever dances with you leaves the floor light-headed.",
    "notes": "This chronicle’s own.",
    "action": "standard",
    "rouse_checks": 1,
    "duration": "scene",
    "traits": ["charisma", "performance"],
    "against": ["composure", "resolve"],
    "modifiers": [{"on": "target", "changes": "pool", "by": -1, "when": ["wits"]}],
    "outcomes": [{"on": "target", "willpower": -1}],
}


class SceneScript:
    """Short ways to say what happens, with characters given by the start of their names."""

    def __init__(self, troupe: Troupe, name: str, cast: str) -> None:
        self.who = troupe.named
        self.staff = troupe.storyteller
        self.scene: Scene = scenes.start_scene(self.staff, name, [*map(self.who, cast.split(", "))])

    def attend(self, name: str, on: str, kind: str) -> None:
        attention.record_attention(self.staff, self.scene, self.who(name), self.who(on), kind)

    def use(self, name: str, power: str, *targets: str, **choices: Any) -> Activation:
        aimed = [*map(self.who, targets)]
        return activations.use_power(
            self.staff, self.who(name), power, aimed, scene=self.scene, **choices
        )

    def ask(self, name: str, power: str, target: str) -> None:
        """From the player's own phone."""
        user = self.who(name)
        player = user.player or self.staff
        activations.use_power(player, user, power, [self.who(target)], scene=self.scene)

    def agree(self, name: str, power: str, target: str, **said: Any) -> None:
        """Two players settle it between them."""
        user = self.who(name)
        other = self.who(target)
        asked = activations.use_power(
            user.player or self.staff, user, power, [other], openly=True, had_attention=True, **said
        )
        activations.agree(other.player or self.staff, asked)

    def put(self, name: str, /, **facts: Any) -> None:
        effects.add_effect(self.staff, self.who(name), **facts)

    def give(self, holder: str, name: str, text: str, *gear: str, staff_text: str = "") -> Item:
        card = {"name": name, "text": text, "staff_text": staff_text, "gear": gear}
        return items.create_item(self.staff, self.who(holder), **card)

    def attack(self, name: str, target: str, skill: str, **result: Any) -> None:
        sides = (self.who(name), self.who(target))
        challenges.settle_challenge(self.staff, *sides, attack=skill, scene=self.scene, **result)

    def fight(self, *order: tuple[str, int]) -> None:
        counts: dict[Character, int | None] = {self.who(name): count for name, count in order}
        counts[scenes.add_mortal(self.staff, self.scene, "A night watchman")] = 3
        combat.set_order(self.staff, self.scene, counts)

    def make_aware(self, name: str) -> None:
        """Their phone asks about Willpower in the clash that is on offer."""
        offer = Clash.objects.waiting().filter(contestants__character=self.who(name))[0]
        clashes.change_side(self.staff, offer, self.who(name), aware=True)


def _vienna(troupe: Troupe) -> None:
    last_spring = timezone.now() - timedelta(days=240)
    add_listing(troupe.storyteller, "powers", CLUBS_OWN_POWER)
    yard = SceneScript(troupe, "The coach yard", "Dario, Farid, Łucja, The Sheriff, Ash")
    yard.put("Ash", name="War form", marks=["transformative"])
    yard.use("Łucja", "feral-weapons", rouse_failures=1)
    yard.fight(("The Sheriff", 9), ("Farid", 8), ("Ash", 8), ("Łucja", 6), ("Dario", 5))
    yard.give("The Sheriff", "Cavalry sabre", "Notched near the hilt.", "devastating")
    secret = "It names the Sheriff’s sire."
    letter = yard.give("Dario", "Sealed letter", "Black wax.", staff_text=secret)
    items.hand_over(yard.staff, letter, yard.who("Farid"))
    yard.attack("The Sheriff", "Dario", "melee", throw="loss")
    yard.attend("Ash", "The Sheriff", "attack")
    combat.advance(yard.staff, yard.scene)
    yard.use("Farid", "extinguish-vitae", "Łucja", rouse_failures=0)
    trackers.wound(yard.staff, yard.who("Dario"), 2, "normal")
    trackers.wound(yard.staff, yard.who("The Sheriff"), 1, "aggravated")
    trackers.set_trackers(yard.staff, yard.who("Farid"), {"stains": 1})
    conditions.add_condition(yard.staff, yard.who("Dario"), "prone")
    yard.put("Ash", power="dread-gaze", user=yard.who("The Sheriff"), duration="scene")

    cast = "Isolde, Mateo, Selene, Jenny, Wren, Prince, Inspector, The Listener"
    court = SceneScript(troupe, "The Prince’s box", cast)
    planted = {"user": court.who("Prince"), "words": "The cellar was empty."}
    court.put("Inspector", power="forgetful-mind", at=last_spring, **planted)
    court.use("Wren", "unseen-passage", rouse_failures=0)
    body = "The cellar, behind the boiler"
    for journey in court.use(
        "The Listener", "subsume-the-spirit", body_location=body
    ).effects.all():
        following.follow_scene(court.staff, journey, yard.scene.code)
    court.use("Prince", "daunt", rouse_failures=0)
    court.attend("Isolde", "Inspector", "conversation")
    court.attend("Inspector", "Mateo", "gaze")
    court.attend("Jenny", "Prince", "compelled")
    court.use("Selene", "sense-the-unseen", rouse_failures=0)
    seeing = Clash.objects.waiting().filter(scene=court.scene)[0]
    clashes.settle_clash(court.staff, seeing, winner=court.who("Selene"))
    court.agree("Mateo", "mesmerize", "Jenny", throw="loss", rouse_failures=0)
    court.use("Isolde", "mesmerize", "Inspector", words="Burn the file.", rouse_failures=1)
    court.use("Mateo", "mesmerize", "Inspector", words="Bring me the file.", rouse_failures=0)
    court.make_aware("Isolde")
    court.ask("Jenny", "scry-the-soul", "Isolde")


def _new_orleans(troupe: Troupe) -> None:
    levee = SceneScript(troupe, "On the levee", "Marcus, Gator, Sister Agathe, Runs")
    levee.put("Runs", name="Gauru form", marks=["transformative"])
    levee.fight(("Marcus", 12), ("Runs", 11), ("Gator", 8), ("Sister Agathe", 8))
    levee.give("Marcus", "Sawn-off", "The stock is taped.", "shotgun")
    levee.give("Gator", "Biker’s leathers", "They smell of the river.", "leather-hard")
    levee.give("Sister Agathe", "Vest", "Under the habit.", "kevlar-vest")
    levee.use("Marcus", "celerity", vitae=1)
    dodging.dodge(levee.staff, levee.who("Gator"))
    levee.attack("Sister Agathe", "Gator", "brawl", specialty=True, successes=2, target_successes=2)
    levee.attack("Marcus", "Runs", "firearms", weapon=["shotgun"], successes=0)
    combat.advance(levee.staff, levee.scene)
    levee.attend("Runs", "Gator", "attack")
    levee.use("Sister Agathe", "face-of-the-beast", "Runs")
    trackers.wound(levee.staff, levee.who("Gator"), 3, "lethal")
    conditions.add_condition(levee.staff, levee.who("Gator"), "knocked down")

    cast = "Celeste, Lucien, Odile, Prince, Detective, Bishop, Mama"
    court = SceneScript(troupe, "The riverboat’s saloon", cast)
    court.put(
        "Detective",
        name="Never Here",
        user=court.who("Mr Ledger"),
        duration="permanent",
        natures=["memory"],
        basis=Basis(trait="manipulation"),
        at=timezone.now() - timedelta(days=240),
    )
    sides = [Side(court.who("Odile"), "uncanny-perception", aware=True, willpower=True)]
    clashes.call_clash(court.staff, [*sides, Side(court.who("Bishop"), "touch-of-shadow")])
    court.put("Bishop", power="cloak-of-night")
    court.put("Mama", power="twilight-projection", body_location="A pew in St Augustine’s")
    court.attend("Celeste", "Detective", "conversation")
    court.attend("Detective", "Lucien", "gaze")
    court.use("Celeste", "mesmerize", "Detective", succeeded=True)
    court.use("Lucien", "mesmerize", "Detective", succeeded=True)
    court.make_aware("Celeste")
    court.ask("Odile", "uncanny-perception", "Detective")


def stage(troupe: Troupe) -> None:
    {"lotn": _vienna, "requiem": _new_orleans}[troupe.admin.chronicle.ruleset](troupe)
    phones.come_back(troupe)
