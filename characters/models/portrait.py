from django.db import models

from chronicles.models import Chronicle, Record


class Portrait(Record):
    """A small JPEG. It is in the database, so that every app server and every backup has it."""

    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="+")
    image = models.BinaryField()
