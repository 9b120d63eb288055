from django.utils import timezone

from characters.services.games import schedule_game
from chronicles.models import Duty
from conflicts.services import narrators, scenes
from story.services.door import tick_paid
from story.services.events import note_for_door
from tests.access.helpers import helper
from tests.access.table import ADMIN, MEMBERS, OWNER, STAFF, delete, get, patch, post

NARRATOR_ALONE = "in 404 403 403 403 403"


def rows(world):
    staff = world.storyteller
    nell = helper(world, Duty.NARRATOR)
    scene = scenes.start_scene(staff, "The docks", [world.hero, world.hidden])
    narrators.set_narrators(staff, scene, [nell.pk])
    narrators.lend(staff, nell, [world.hidden.pk])
    nell.narrate()
    narrators.answer(world.storyteller, narrators.ask(nell, scene, "Is it locked?"), "It is")
    question = narrators.ask(nell, scene, "May he die?")
    game = schedule_game(staff, "Elysium", timezone.localdate(), 200)
    tick_paid(staff, game, world.rival)
    note_for_door(staff, world.rival, "A letter", for_door=True)
    pools = {"name": "Ann", "physical": 5, "social": 5, "mental": 5}
    return [
        post("view-as", ADMIN),
        get("door", STAFF, game),
        get("door-row", STAFF, game, world.rival),
        post("door-paid", STAFF, game, world.hero),
        post("newcomer-paid", STAFF, game, nell),
        get("api:games-arrivals", STAFF, game),
        get("api:games-newcomers", STAFF, game, q="nar"),
        get("api:games-count", STAFF, game),
        post("api:games-paid", STAFF, game, character=world.hero),
        post("api:visitors-pools", STAFF, game=game, **pools),
        get("api:night-pack", STAFF),
        get("guide", MEMBERS),
        get("tonight", MEMBERS),
        get("scene", STAFF, scene),
        get("narrators", STAFF),
        get("loans", STAFF, nell),
        post("loans", STAFF, nell),
        get("scene-narrators", STAFF, scene),
        post("scene-narrators", STAFF, scene),
        get("lent-sheet", STAFF, scene, world.hidden),
        get("ask-storyteller", STAFF, scene),
        get("answer-question", STAFF, question),
        post("answer-question", STAFF, question, answer="No"),
        post("come-to-narrator", STAFF, question),
        post("withdraw-question", NARRATOR_ALONE, question),
        get("api:scenes-detail", OWNER, scene),
        patch("api:scenes-detail", STAFF, scene, narrators=[]),
        get("api:narrators-list", STAFF),
        get("api:narrators-detail", STAFF, nell),
        patch("api:narrators-detail", STAFF, nell, lent=[]),
        get("api:questions-list", STAFF),
        post("api:questions-list", NARRATOR_ALONE, scene=scene, text="And he?"),
        get("api:questions-detail", STAFF, question),
        post("api:questions-answer", STAFF, question, answer="No"),
        delete("api:questions-detail", NARRATOR_ALONE, question),
    ]
