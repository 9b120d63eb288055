"""What each role and duty may do. Everything else asks `Member.may`, which reads `HOLDERS`."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    PLAYER = "player", _("Player")
    STORYTELLER = "storyteller", _("Storyteller")
    ADMIN = "admin", _("Admin")


class Duty(models.TextChoices):
    """Each is a field of `Member`, by the same name."""

    DOOR = "door", _("Door")
    NARRATOR = "narrator", _("Narrator")
    SAFETY = "safety", _("Safety")
    AUDITOR = "auditor", _("Auditor")


class Permission(models.TextChoices):
    """The first three have the values of the roles, so a role stands for its own permission."""

    PLAY = Role.PLAYER.value, _("Play their own characters, and read what those know.")
    STORYTELL = (
        Role.STORYTELLER.value,
        _("Read every sheet, XP log and downtime, and run the plots, the court and every scene."),
    )
    ADMINISTER = Role.ADMIN.value, _("Change settings, roles and duties, and export the chronicle.")
    WORK_DOOR = (
        "work-door",
        _("Check people in, admit visitors, tick who has paid, and read notes for the door."),
    )
    OPEN_SCENES = "open-scenes", _("Open a scene, and play the storyteller characters in it.")
    RUN_SCENES = (
        "run-scenes",
        _("In their scenes, see pools, trackers, powers, effects and who is hidden, and rule."),
    )
    ANSWER_CALLS = "answer-calls", _("See and take calls for a storyteller.")
    READ_SAFETY = "read-safety", _("Read members’ limits and confidential reports.")
    AUDIT = "audit", _("Read the audit and players’ XP logs, and mark what they have checked.")


STAFF = (Role.STORYTELLER, Role.ADMIN)
HOLDERS: dict[str, tuple[Role | Duty, ...]] = {
    Permission.PLAY: (Role.PLAYER, *STAFF),
    Permission.STORYTELL: STAFF,
    Permission.ADMINISTER: (Role.ADMIN,),
    Permission.WORK_DOOR: (*STAFF, Duty.DOOR),
    Permission.OPEN_SCENES: (*STAFF, Duty.NARRATOR),
    Permission.RUN_SCENES: (*STAFF, Duty.NARRATOR),
    Permission.ANSWER_CALLS: (*STAFF, Duty.NARRATOR),
    Permission.READ_SAFETY: (Duty.SAFETY,),
    Permission.AUDIT: (Role.ADMIN, Duty.AUDITOR),
}
# These hold none of the game's secrets, so they stay with one who has switched to playing.
KEPT_WHILE_PLAYING = (Duty.DOOR, Duty.SAFETY)

DUTIES = tuple(Duty)
RANKED = Role.values  # Django builds this list anew each time that it is asked


def rank(role: str) -> int:
    return RANKED.index(role)


def permissions_of(holder: Role | Duty) -> list[Permission]:
    return [x for x in Permission if holder in HOLDERS[x]]
