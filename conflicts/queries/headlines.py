"""What has just happened to a player or by her hand, in one line and from her own side.

A headline reads only its report, so it tells her nothing that the report keeps from her.
"""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.utils.translation import gettext as _

from conflicts.models import Activation
from conflicts.queries.reports import ActivationReport, ChallengeReport
from rulebook.core.names import name_of
from rulebook.rulesets import describe


@dataclass(frozen=True)
class Headline:
    text: str
    detail: str
    went_well: bool | None  # None for a mere belief
    at: datetime
    page: str  # the name of the page that says more
    id: UUID


def _own_power(report: ActivationReport) -> str:
    use = report.use
    if use.status != Activation.Status.DONE:
        return f"{use.name}: {report.verdict}"
    reached = [x for x in report.aims if bool(x.succeeded) == bool(use.succeeded)]
    facts = {"power": use.name, "whom": ", ".join(str(x.target or _("somebody")) for x in reached)}
    if use.succeeded:
        text = _("Your %(power)s worked on %(whom)s") if reached else _("Your %(power)s worked")
    else:
        text = _("Your %(power)s failed on %(whom)s") if reached else _("Your %(power)s failed")
    return text % facts


def of_power(report: ActivationReport) -> Headline:
    use = report.use
    if use.belief:
        return Headline(use.name, "", None, use.created_at, "activation", use.pk)
    facts = {"power": use.name, "user": report.user or _("Somebody")}
    if report.is_users:
        text = _own_power(report)
        went_well = bool(use.succeeded)
    elif use.status != Activation.Status.DONE:
        text = f"{use.name}: {report.verdict}"
        went_well = True
    elif any(aim.succeeded for aim in report.aims):
        text = _("%(user)s’s %(power)s worked on you") % facts
        went_well = False
    else:
        text = _("%(user)s’s %(power)s failed on you") % facts
        went_well = True
    details = [f"“{report.words}”"] if report.words else []
    details += [line for _who, lines in report.changes for line in lines]
    details += [f"{name_of(tracker)} {change:+d}" for tracker, change in report.paid.items()]
    details += [use.sign] if use.sign else []
    at = use.answered_at or use.created_at
    return Headline(text, " · ".join(details), went_well, at, "activation", use.pk)


def _attack(report: ChallengeReport) -> str:
    challenge = report.challenge
    if report.is_starters:
        text = _("You hit %s") if challenge.succeeded else _("You missed %s")
        return text % (report.target or _("somebody"))
    attacker = report.character or _("Somebody")
    if not challenge.succeeded:
        return _("%s missed you") % attacker
    if wounds := describe.damage(report.wounds):
        return _("%(who)s hit you: %(wounds)s damage") % {"who": attacker, "wounds": wounds}
    return _("%s hit you: no damage") % attacker


def of_challenge(report: ChallengeReport) -> Headline:
    challenge = report.challenge
    is_done = challenge.status == Activation.Status.DONE
    text = _attack(report) if is_done and challenge.tried.attack else report.verdict
    went_well = is_done and bool(challenge.succeeded) == report.is_starters
    at = challenge.answered_at or challenge.created_at
    details = [challenge.tried.name, *(line for _who, lines in report.changes for line in lines)]
    return Headline(text, " · ".join(details), went_well, at, "challenge", challenge.pk)
