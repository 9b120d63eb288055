from conflicts.services import narrators, scenes
from tests.access.table import MEMBERS, STAFF, delete, get, patch, post

NARRATOR_ALONE = "in 404 403 403 403 403"


def rows(world):
    staff = world.storyteller
    nell = world.join("nell", narrator=True)
    scene = scenes.start_scene(staff, "The docks", [world.rival, world.hidden])
    narrators.set_narrators(staff, scene, [nell.pk])
    narrators.lend(staff, nell, [world.hidden.pk])
    nell.narrate()
    question = narrators.ask(nell, scene, "May he die?")
    return [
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
