from django.apps import AppConfig

from chronicles.core.signals import rights_changed


class ConflictsConfig(AppConfig):
    name = "conflicts"

    def ready(self) -> None:
        from conflicts.services import calls

        rights_changed.connect(calls.give_back_if_relieved)
