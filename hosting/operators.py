"""Whoever runs the site."""

from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from chronicles.core.passwords import reset_path
from chronicles.models import User
from chronicles.services.accounts import confirm_password, make_operator, require_operator


def confirm_operator(operator: User, password: str) -> None:
    """For what an open laptop must not be enough to do."""
    require_operator(operator)
    if not operator.has_usable_password():
        fault = _("Your account has no password. Give it one on your account page first.")
        raise ValidationError({"password": fault})
    confirm_password(operator, password)


def hand_over(operator: User, username: str, password: str) -> User:
    confirm_operator(operator, password)
    with transaction.atomic():
        # Locked, or two operators who hand over to each other at once would leave nobody.
        operators = User.objects.filter(runs_site=True).order_by("pk")
        operator.runs_site = operator in operators.select_for_update(no_key=True)
        require_operator(operator)
        successor = User.objects.named(username).exclude(pk=operator.pk).first()
        if not successor:
            raise ValidationError({"username": _("No other account has that name.")})
        make_operator(successor)
        operator.runs_site = False
        operator.save(update_fields=["runs_site"])
    return successor


def save_reset_links(address: str) -> Path:
    """For a forgotten password. Whoever can open this file could open the database beside it."""
    links = {x.username: address + reset_path(x) for x in User.objects.filter(runs_site=True)}
    path: Path = settings.HOME / "New password.html"
    path.touch(0o600)
    path.write_text(render_to_string("site/reset_links.html", {"links": links}), encoding="utf-8")
    return path
