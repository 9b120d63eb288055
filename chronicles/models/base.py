import uuid

from django.db import models
from django.utils import timezone


class Record(models.Model):
    # Random, because gaps in a sequence would betray secrets.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        abstract = True


def seldom_set(link: str, name: str) -> models.Index:
    """For a link that is mostly null. SQLite would use a whole index to find the nulls too."""
    return models.Index(fields=[link], condition=models.Q((f"{link}__isnull", False)), name=name)
