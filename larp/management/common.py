"""What the commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files import locks
from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError
from django.http import Http404
from django.utils.translation import gettext as _

from chronicles.models import Member, Role, User
from chronicles.queries.members import member_or_404
from larp.server import migrate_if_needed


def say(command: BaseCommand, line: str) -> None:
    """Names are typed by players, and must not be able to drive a terminal."""
    command.stdout.write("".join(x if x.isprintable() else " " for x in line))


class PlainCommand(BaseCommand):
    """A foreseeable failure prints its cause and exits with 1, with no traceback."""

    migrates = True  # first, if the database needs it
    requires_system_checks = ()  # they import every page, which takes a second

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            if self.migrates:
                migrate_if_needed()
            return super().execute(*args, **options)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        except (OSError, OperationalError, PermissionDenied) as error:
            raise CommandError(str(error)) from error


@contextmanager
def using_folder(alone: bool = False) -> Iterator[None]:
    """Servers may share the data folder, but not with a command that replaces its database."""
    with (settings.HOME / "in-use.lock").open("a") as file:
        if locks.lock(file, (locks.LOCK_EX if alone else locks.LOCK_SH) | locks.LOCK_NB):
            yield
        elif alone:
            raise CommandError(_("A server is running on %s. Stop it first.") % settings.HOME)
        else:
            raise CommandError(_("A backup is being restored into %s.") % settings.HOME)


def first_admin(chronicle_id: str) -> Member:
    """Unless told otherwise, a command acts as the chronicle's longest-standing admin."""
    try:
        admins = Member.objects.staff().filter(chronicle_id=chronicle_id, role=Role.ADMIN)
        return admins.earliest("created_at")
    except (ValidationError, Member.DoesNotExist):
        message = _("There is no chronicle %s, or none of its admins is acting as staff.")
        raise CommandError(message % chronicle_id) from None


def member_called(chronicle_id: str, name: str) -> Member:
    try:
        return member_or_404(User.objects.get(handle=User.handle_of(name)), UUID(chronicle_id))
    except (ValueError, User.DoesNotExist, Http404):
        message = _("There is no chronicle %(id)s, or “%(name)s” is not a member of it.")
        raise CommandError(message % {"id": chronicle_id, "name": name}) from None
