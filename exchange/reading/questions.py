"""What a file leaves open. Nothing is imported until each question has its answer."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

MAX_QUESTIONS = 100
MAX_CASES_SHOWN = 5


@dataclass
class Question:
    key: str
    options: dict[str, str]  # each answer, and what it does
    answer: str | None
    cases: dict[str, None] = field(default_factory=dict)  # one answer settles them all

    @property
    def text(self) -> str:
        shown = list(self.cases)[:MAX_CASES_SHOWN]
        if more := len(self.cases) - len(shown):
            shown.append(_("More like these: %(count)d.") % {"count": more})
        return " ".join(shown)

    def __str__(self) -> str:
        """For the API and the command, which have no buttons to show."""
        answers = "; ".join(f"{self.key}={x} ({label})" for x, label in self.options.items())
        return _("%(text)s Answer: %(answers)s.") % {"text": self.text, "answers": answers}
