"""One draft open in several tabs. Each sends its whole form, and not only what it changed."""

from uuid import uuid4

from django import forms
from django.http import QueryDict
from django.utils.http import urlencode

from web.common.merging import merge_values, normalised

MAX_TABS = 5  # that are remembered
PREFIX = "tab-"


def encoded(form: forms.Form, data: QueryDict) -> str:
    return urlencode({name: normalised(data.getlist(name)) for name in form.fields}, doseq=True)


class Tabs:
    """What each tab sent last, which tells its own changes from what it merely still shows."""

    def __init__(self, kept: QueryDict) -> None:
        self.last_sent = {name: kept.get(name, "") for name in kept if name.startswith(PREFIX)}

    @staticmethod
    def new_name() -> str:
        return f"{PREFIX}{uuid4()}"

    def combine(self, form: forms.Form, sent: QueryDict, unsaved: dict[str, list[str]]) -> None:
        """Puts into what one tab has `sent` whatever is `unsaved` from the others."""
        tab = sent.get("tab", "")[:50]
        drawn = sent.get("drawn") or sent.get("opened", "")
        first = QueryDict(drawn)
        last = QueryDict(self.last_sent.pop(tab, drawn))
        if tab.startswith(PREFIX):
            self.last_sent[tab] = encoded(form, sent)
        for name, theirs in unsaved.items():
            mine = normalised(sent.getlist(name))
            merged = merge_values(form.fields[name], last.getlist(name), theirs, mine)
            if merged is not None:
                sent.setlist(name, merged)
            elif mine == first.getlist(name) == last.getlist(name):
                sent.setlist(name, theirs)

    def to_keep(self) -> list[tuple[str, list[str]]]:
        return [(tab, [values]) for tab, values in self.last_sent.items()][-MAX_TABS:]
