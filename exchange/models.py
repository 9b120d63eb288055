from django.db import models

from chronicles.models import Chronicle, Member, Record


class ImportQuerySet(models.QuerySet["Import"]):
    def visible_to(self, member: Member) -> "ImportQuerySet":
        """Those that are done. A warning can quote a secret, so a player gets only their own."""
        found = self.filter(chronicle_id=member.chronicle_id, done=True).defer("content")
        return found if member.is_storyteller else found.filter(by=member, as_draft=True)

    def waiting_for(self, member: Member) -> "ImportQuerySet":
        return self.filter(by=member, done=False, as_draft=not member.is_storyteller)


class Import(Record):
    """A file that was brought in, or one that waits while its preview is read."""

    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="imports")
    by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    name = models.CharField(max_length=255)
    as_draft = models.BooleanField(default=False)
    # In the database, since the preview and the import may reach different servers.
    content = models.BinaryField(default=b"")
    done = models.BooleanField(default=False)
    format = models.CharField(max_length=80, blank=True)
    new_characters = models.PositiveIntegerField(default=0)
    new_entries = models.PositiveIntegerField(default=0)
    warnings = models.JSONField(default=list)

    objects = ImportQuerySet.as_manager()

    class Meta:
        db_table = "larp_import"  # as it was released
        ordering = ["-created_at"]
