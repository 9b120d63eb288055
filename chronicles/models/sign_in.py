"""Ways into an account besides its password."""

from django.db import models

from chronicles.models.accounts import User
from chronicles.models.base import Record
from chronicles.models.members import new_code


class SignInLink(Record):
    """One that was mailed. It is deleted when it is used."""

    user = models.ForeignKey(User, models.CASCADE, related_name="sign_in_links")
    digest = models.CharField(max_length=64, unique=True)
    address = models.EmailField()


class Pairing(Record):
    """A second device that is being signed in. Its code alone opens nothing."""

    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    code = models.CharField(max_length=40, unique=True, default=new_code)
    # Of the first device to answer: the digest of its own key, and the number that it shows.
    device = models.CharField(max_length=64, blank=True)
    number = models.CharField(max_length=10, blank=True)
    approved = models.BooleanField(default=False)


class DiscordAccount(Record):
    user = models.OneToOneField(User, models.CASCADE, related_name="discord")
    discord_id = models.CharField(max_length=32, unique=True)
    name = models.CharField(max_length=100)
    proved_at = models.DateTimeField()  # when Discord last vouched for her
