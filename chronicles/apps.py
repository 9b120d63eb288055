from django.apps import AppConfig
from django.utils.translation import gettext

from rulebook.words import translate_with


class ChroniclesConfig(AppConfig):
    name = "chronicles"

    def ready(self) -> None:
        translate_with(gettext)
