"""A scene in Vienna, and short ways to say what happens in it."""

from datetime import datetime

from conflicts.models import Clash, Deed, Effect
from conflicts.queries import board
from conflicts.queries.lineup import Side
from conflicts.services import activations, attention, clashes, scenes
from conflicts.services.undo import undo
from tests.cast import Cast

EVENING = datetime.fromisoformat("2026-01-15 22:00+01:00")  # the sun rises at 07:39


class Night(Cast):
    """Pia plays Isolde, Otto plays Mateo, and Wes plays Wren. Jenny and Selene are listed."""

    def __init__(self, ruleset="lotn"):
        super().__init__(ruleset, latitude=48.21, longitude=16.37)
        self.watcher = self.join("wes")
        getattr(self, f"_{ruleset}")({"listed": True})
        self.everybody = [self.isolde, self.mateo, self.wren, self.jenny, self.selene]
        self.scene = scenes.start_scene(self.storyteller, "Elysium", self.everybody)

    def _lotn(self, listed):
        dominate = ["compel", "mesmerize", "forgetful-mind"]
        presence = ["awe", "monologue", "entrancement"]
        self.isolde = self.vampire(
            "Isolde", "ventrue", self.player, dominate=dominate, presence=presence, resolve=3
        )
        self.mateo = self.vampire(
            "Mateo",
            "lasombra",
            self.other,
            dominate=dominate[:2],
            presence=presence,
            protean=["shapechange", "form-of-mist"],
            oblivion=["tenebrous-avatar"],
            fortitude=["coagulate", "resiliency"],
        )
        self.wren = self.vampire("Wren", "malkavian", self.watcher, obfuscate=["unseen-passage"])
        self.jenny = self.creature("Jenny", "mortal", fields=listed)
        self.selene = self.vampire(
            "Selene",
            "tremere",
            fields=listed,
            blood_sorcery=["blood-rash"],
            auspex=["sense-the-unseen", "scry-the-soul", "heightened-senses"],
            animalism=["subsume-the-spirit"],
            dominate=["mesmerize"],
        )

    def _requiem(self, listed):
        clever = {"intelligence": 3, "expression": 2, "subterfuge": 2, "resolve": 3}
        signs = {"signs": ["The candles gutter"]}
        self.isolde = self.vampire(
            "Isolde", "ventrue", self.player, fields=signs, dominate=3, **clever
        )
        self.mateo = self.vampire("Mateo", "gangrel", self.other, potency=2, protean=5, resolve=4)
        self.wren = self.vampire("Wren", "mekhet", self.watcher, obfuscate=3)
        self.jenny = self.creature("Jenny", "mortal", fields=listed)
        self.selene = self.vampire("Selene", "mekhet", fields=listed, auspex=5, wits=3, occult=2)

    def use(self, character, power, *targets, by=None, **choices):
        """Recorded by the storyteller, unless `by` says otherwise. Rouse checks pass."""
        choices = {"scene": self.scene, "rouse_failures": 0, **choices}
        return activations.use_power(by or self.storyteller, character, power, targets, **choices)

    def dominate(self, character, target, power="mesmerize", **choices):
        return self.use(character, power, target, had_attention=True, **choices).effects.get()

    def attend(self, character, on, kind="gaze", by=None, **options):
        return attention.record_attention(
            by or self.storyteller, self.scene, character, on, kind, **options
        )

    def effects(self, at=None):
        """Those in force, as power, user and target."""
        found = Effect.objects.visible_to(self.storyteller).in_force(at)
        return sorted(found.values_list("power", "user__name", "target__name"))

    def offers(self):
        return list(Clash.objects.visible_to(self.storyteller).waiting())

    def verdict(self, winner):
        (offer,) = self.offers()
        return clashes.settle_clash(self.storyteller, offer, winner=winner)

    def clash(self, *sides, **options):
        return clashes.call_clash(self.storyteller, [Side(*side) for side in sides], **options)

    def level(self, character, tracker):
        return {x.slug: level for x, level in self.person(character).levels.items()}.get(tracker)

    def person(self, character):
        """As the board has her."""
        character.refresh_from_db()
        return board.people(self.storyteller, [character])[character.pk]

    def last_deed(self):
        return Deed.objects.visible_to(self.storyteller).first()

    def undo(self, deed=None):
        return undo(self.storyteller, deed or self.last_deed())


def how_it_ended(effect):
    effect.refresh_from_db()
    return effect.over
