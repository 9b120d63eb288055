"""One of everything that can be altered, and one that is forgotten, with a given truth behind."""

from dataclasses import dataclass
from datetime import timedelta

from conflicts.services import activations, effects, scenes
from disciplines.services import actions, casework
from story.services.boons import move_boon, record_boon
from story.services.memories import alter_memory
from story.services.notices import write_notice
from tests.access.table import OWNER, STAFF, get, post
from tests.disciplines.downtime import open_period


@dataclass(frozen=True)
class Truth:
    words: str
    culprit: str
    level: str
    boon_move: str
    marks: tuple
    duration: str
    power: str
    said: str = ""


class Beliefs:
    KINDS = ("rumour", "answer", "boon", "effect", "power", "aim")
    TRUTHS = (
        Truth(
            "Holt alpha", "Ash", "life", "call", ("transformative",), "week", "mesmerize", "Holt"
        ),
        Truth("Holt omega", "Oak", "minor", "repay", (), "permanent", "entrancement"),
    )
    SLIPS = get("print", STAFF, document="rumours")

    def __init__(self, world, truth, clock):
        self.world = world
        self.truth = truth
        self.clock = clock
        self.staff = world.storyteller
        self.hero = world.hero
        powers = {"dominate": ["compel", "mesmerize"], "presence": ["awe", "daunt", "entrancement"]}
        self.suspects = {
            name: world.vampire(name, "ventrue", fields={"listed": True}, **powers)
            for name in ("Ash", "Oak")
        }
        self.culprit = self.suspects[truth.culprit]
        if not world.chronicle.periods.exists():
            open_period(world, actions=9)
        self.details = []
        for kind in self.KINDS:
            for believes in ("", f"Holt believed-{kind}"):
                clock.shift(timedelta(seconds=1))
                about = getattr(self, kind)()
                clock.shift(timedelta(seconds=1))
                alter_memory(self.staff, self.hero, about.pk, believes, truth.words, self.culprit)

    def rumour(self):
        to = {"characters": [self.hero.pk]}
        notice = write_notice(self.staff, to, text=self.truth.words, rumour=True)
        self.details += [get(x, OWNER, notice) for x in ("notice", "api:notices-detail")]
        self.details += [post("api:notices-read", OWNER, notice)]
        self.details += [post("read-notice", "in 404 refused ok ok ok", notice)]
        return notice

    def answer(self):
        draft = actions.save_action(self.staff, self.hero, "I look about")
        action = actions.submit_action(self.staff, draft, override="One more")
        actions.answer_action(self.staff, action, self.truth.words)
        casework.comment(self.staff, action, f"Yes: {self.truth.words}")
        pages = ("action", "api:actions-detail", "api:actions-comments")
        self.details += [get(x, OWNER, action) for x in pages]
        self.details += [post(f"api:actions-{x}", OWNER, action) for x in ("read", "withdraw")]
        return action

    def boon(self):
        boon = record_boon(self.staff, self.culprit, self.hero, self.truth.level, self.truth.words)
        move_boon(self.staff, boon, self.truth.boon_move, note=self.truth.words)
        pages = ("boon", "api:boons-detail", "api:boons-history")
        self.details += [get(x, OWNER, boon) for x in pages]
        self.details.append(post("api:boons-repay", OWNER, boon))
        return boon

    def effect(self):
        effect = effects.add_effect(
            self.staff,
            self.hero,
            user=self.culprit,
            name=f"{self.truth.words} {len(self.details)}",
            words=self.truth.said,
            marks=self.truth.marks,
            duration=self.truth.duration,
            revealed=True,
        )
        self.details += [get(x, OWNER, effect) for x in ("effect", "api:effects-detail")]
        self.details.append(post("api:effects-end", OWNER, effect))
        return effect

    def _use(self, succeeded):
        scene = scenes.start_scene(self.staff, "A cellar", [self.hero, *self.suspects.values()])
        scene.code = f"Q{len(self.details)}"  # in place of a random one
        scene.save()
        use = activations.use_power(
            self.staff,
            self.culprit,
            self.truth.power,
            targets=[self.hero],
            scene=scene,
            openly=True,
            words=self.truth.said,
            succeeded=succeeded,
            rouse_failures=0,
            override="For the story",
        )
        self.details += [get(x, OWNER, use) for x in ("activation", "api:activations-detail")]
        return use

    def power(self):
        return self._use(succeeded=True).effects.get()

    def aim(self):
        return self._use(succeeded=False).aims.get()

    def rows(self):
        hers = ("sheet", "knows", "character-downtime", "courtier", "api:characters-knowledge")
        lists = ("home", "tonight", "notices", "boons", "api:boons-list", "api:effects-list")
        searches = ("search", "api:search-list", "boons", "api:effects-list")
        words = ("alpha", "ash", "holt", "believed")
        return [
            *self.details,
            *(get(x, OWNER, self.hero) for x in hers),
            *(get(x, OWNER) for x in lists),
            *(get(x, OWNER, q=q) for x in searches for q in words),
            *(get("courtier", OWNER, x) for x in self.suspects.values()),
            get("boons", OWNER, list="closed"),
            get("api:boons-list", OWNER, creditor=self.suspects["Ash"]),
            get("api:boons-list", OWNER, status="called"),
        ]
