from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext, ngettext

from chronicles.core import sqlite_plans
from rulebook.core.words import translate_with


class ChroniclesConfig(AppConfig):
    name = "chronicles"

    def ready(self) -> None:
        translate_with(gettext, ngettext)
        post_migrate.connect(sqlite_plans.install, sender=self)
