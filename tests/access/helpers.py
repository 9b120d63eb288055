"""A holder of each duty, and the routes that each permission opens to her."""

from chronicles.models import Duty, Permission
from chronicles.models.permissions import permissions_of
from conflicts.models import Scene
from conflicts.services.narrators import set_narrators
from web.night import urls

OPENS = {
    Permission.WORK_DOOR: """
        door door-row check-in door-paid newcomer-paid tick-door-note visitor
        api:games-check-in api:games-undo-check-in api:games-arrivals api:games-newcomers
        api:games-count api:games-paid api:door-notes-list api:door-notes-tick
        walk-in-code api:walk-in-code-current
        api:visitors-list api:visitors-pools api:night-pack
    """,
    Permission.OPEN_SCENES: """
        new-scene playing api:scenes-list api:narrators-list api:members-playing
    """,
    Permission.ANSWER_CALLS: "take-call give-back-call api:calls-detail api:calls-take",
    Permission.READ_SAFETY: "club-limits api:safety-limits api:safety-records",
    Permission.AUDIT: """
        audit review balances ledger evidence request api:audit api:reviews-list api:reviews-detail
        api:characters-journal api:characters-ledger api:entries-detail api:awards-detail
    """,
}
# Open to these helpers because they have no character, as they would be to any such player.
WITH_NO_CHARACTER = {"api:ready-made-take"}
# `RUN_SCENES` opens all of game night, but for these.
NOT_FOR_NARRATORS = """
    call-dawn end-night remorse beat status sheet-panel join-scene new-item edit-item
    narrators loans scene-narrators answer-question come-to-narrator write-belief
    api:night-dawn api:night-end api:characters-remorse api:characters-beat api:scenes-join
    api:questions-answer api:items-list api:effects-believe
    follow-scene api:effects-follow api:effects-followed api:calls-give-back
    change-record apply-record apply-records drop-record put-back-record api:silent-phones-list
    api:phone-records-detail api:phone-records-apply api:phone-records-drop
    api:phone-records-put-back
"""
# The table's ruleset refuses these to everybody.
NOT_IN_THIS_RULESET = {"dodge", "api:characters-dodge"}


def _game_night(patterns, prefix=""):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from _game_night(pattern.url_patterns, prefix)
        else:
            yield prefix + pattern.name


def routes_opened_by(duty):
    permissions = permissions_of(duty)
    names = {name for permission in permissions for name in OPENS.get(permission, "").split()}
    if Permission.RUN_SCENES in permissions:
        night = {*_game_night(urls.chronicle_pages), *_game_night(urls.chronicle_api, "api:")}
        names |= night - set(NOT_FOR_NARRATORS.split()) - NOT_IN_THIS_RULESET
    return names | WITH_NO_CHARACTER


def helper(world, duty):
    known = world.chronicle.members.filter(user__username=f"{duty}-helper").first()
    return known or world.join(f"{duty}-helper", **{duty.value: True})


def helpers(world):
    """By duty. The narrator is put in every scene, and none of them has a character yet."""
    found = {duty: helper(world, duty) for duty in Duty}
    for scene in Scene.objects.visible_to(world.storyteller).open():
        there = scene.narrators.values_list("member", flat=True)
        set_narrators(world.storyteller, scene, [*there, found[Duty.NARRATOR].pk])
        scene.narrators.update(created_at=scene.created_at)  # she has been there all along
    return found
