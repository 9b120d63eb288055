"""A member's inbox. A row names a record, and `story/queries/inbox.py` words it when it is read."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from characters.models.character import Character
from chronicles.models import Member, Record


class NewsQuerySet(models.QuerySet["News"]):
    def to(self, member: Member) -> "NewsQuerySet":
        """With those of which she must now know nothing, so never show or count these."""
        hers = list(member.character_ids)  # with a subquery, a database may walk every row
        return self.filter(models.Q(member=member) | models.Q(character__in=hers))

    def unread(self) -> "NewsQuerySet":
        return self.filter(read_at=None)

    def mark_read(self) -> None:
        self.unread().update(read_at=timezone.now())


class News(Record):
    """To a member, or else to a character, and then it follows her to another player."""

    class Kind(models.TextChoices):
        """A label is all that a mail or a push says."""

        ANSWER = "answer", _("A downtime action of yours has been answered.")
        QUESTION = "question", _("Somebody has written about a downtime action.")
        DECISION = "decision", _("Something that you asked for has been decided.")
        DRINK_DECIDED = "drink-decided", _("A drink has been decided.")
        SHEET = "sheet", _("There is news of your sheet.")
        DRINK = "drink", _("A drink waits for you to confirm it.")
        LESSON = "lesson", _("Somebody asks you for a lesson.")
        HELP = "help", _("Somebody asks for your help with an action.")
        BOON = "boon", _("A boon waits for you to confirm it.")
        BOON_MOVED = "boon-moved", _("There is news of a boon.")
        NOTICE = "notice", _("There is something new for you to read.")
        GAME = "game", _("There is a new game.")
        GAME_MOVED = "game-moved", _("A game has been moved.")
        GAME_CANCELLED = "game-cancelled", _("A game has been cancelled.")
        RSVP = "rsvp", _("A game is near. Say whether you are coming.")
        DEADLINE = "deadline", _("Your downtime deadline is near.")
        REMINDER = "reminder", _("A storyteller reminds you of your downtime.")
        CLAIM = "claim", _("Somebody has claimed a character.")
        CLAIM_DECIDED = "claim-decided", _("Your claim to a character has been decided.")
        CALL = "call", _("Somebody calls for a storyteller.")
        RECORDS = "records", _("There is news of what you recorded with no signal.")
        QUEUE = "queue", _("Something new is in the storytellers’ queue.")

    member = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+", db_index=False)
    character = models.ForeignKey(
        Character, models.CASCADE, null=True, related_name="+", db_index=False
    )
    kind = models.CharField(max_length=20, choices=Kind)
    about = models.UUIDField(null=True, db_index=True)
    text = models.TextField(blank=True)  # only what no belief or change of duty could take back
    by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+", db_index=False)
    read_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(null=True)  # when to send word of it, until that is done
    sent_at = models.DateTimeField(null=True)

    objects = NewsQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at", "id"]
        indexes = [
            models.Index(fields=["member", "read_at"]),
            models.Index(fields=["character", "read_at"]),
            models.Index(
                fields=["due_at"], condition=models.Q(due_at__isnull=False), name="news_to_send"
            ),
        ]
