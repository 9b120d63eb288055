"""All that the scripts in static/offline/ say. They fill in the named gaps."""

from django.utils.translation import gettext as _


def for_anybody() -> dict[str, str]:
    return {
        "noSignal": _("No connection"),
        "hasSignal": _("You have a signal"),
        "tryAgain": _("Try again"),
        "goBack": _("Go back online"),
        "recorded": _("Recorded on this phone"),
        "nothingYet": _("Nothing yet. What you record with no signal waits here until it is sent."),
        "waitingCount": _("Waiting: %(count)s"),
        "waiting": _("Waiting to be sent"),
        "onItsWay": _("On its way. It can no longer be taken back here."),
        "sent": _("Sent"),
        "held": _("Sent, and passed to a storyteller to decide."),
        "dropped": _("Sent, and a storyteller dropped it."),
        "refused": _("Not taken."),
        "takeBack": _("Take back"),
        "takenBack": _("Taken back: %(words)s"),
        "tooLate": _("That is on its way already. Undo it once you have a signal."),
        "notStored": _("This phone could not store that. Write it down on paper."),
        "since": _("Since then: %(changes)s"),
        "whatDoYouDo": _("What do you do?"),
        "submit": _("Submit, for one action"),
        "action": _("A downtime action of %(name)s: “%(text)s”"),
    }


def _of_the_pack() -> dict[str, str]:
    return {
        "fetched": _("%(chronicle)s, as it stood on %(time)s."),
        "behind": _("Some things had changed already, and are missing here."),
        "noPack": _(
            "This phone has no pack. A pack is wiped three days after it was fetched, by this "
            "phone’s clock, or when your duties change. Tonight fetches a new one when it can."
        ),
        "noHttps": _("This phone cannot keep a pack here. Use the printed one."),
        "searchByName": _("Search by name"),
        "nobodyMatches": _("Nobody in play matches."),
        "thereAreMore": _("There are more. Search by name to find them."),
        "writeNote": _("Write a note"),
        "noteHint": _("For the night’s log, which storytellers read"),
        "saveNote": _("Save the note"),
        "noted": _("Note: “%(text)s”"),
    }


def _of_the_door() -> dict[str, str]:
    return {
        "door": _("The door"),
        "noGame": _("No game was planned for tonight, so write down who comes in a note."),
        "characterOrPlayer": _("Character or player"),
        "nobodyAtTheDoor": _("Nobody matches. Write a note, so that a storyteller can add them."),
        "expected": _("Expected"),
        "checkIn": _("Check in"),
        "here": _("Here"),
        "hasPaid": _("Paid?"),
        "paid": _("Paid"),
        "askAnother": _("Ask another helper"),
        "checkedInCount": _("Checked in: %(count)s"),
        "checkedIn": _("%(name)s is here"),
        "paidFor": _("%(name)s has paid"),
    }


def _of_people() -> dict[str, str]:
    return {
        "people": _("Characters"),
        "noFigures": _("This phone has no figures for them."),
        "outdated": _("⚠ May have changed since"),
        "trackers": _("Trackers"),
        "conditions": _("Conditions"),
        "hasCondition": _("%(name)s: %(condition)s"),
        "noLonger": _("%(name)s: no longer %(condition)s"),
        "reallyDead": _("Mark this character as dead? Their pending requests are withdrawn."),
        "pools": _("Pools"),
        "defenceAgainst": _("Defence against %(attack)s"),
        "defence": _("Defence"),
        "powers": _("Powers"),
        "initiative": _("Initiative"),
        "asThingsStand": _("As things stand"),
        "noEffect": _("No effect is at work."),
        "until": _("Until %(time)s"),
        "overSince": _("Over since %(time)s"),
        "sideBySide": _("Side by side"),
        "besideWhom": _("Beside whom?"),
        "boon": _("A boon"),
        "owesBoon": _("Owes a boon"),
        "whoOwes": _("Who owes it"),
        "toWhom": _("To whom"),
        "owes": _("%(debtor)s owes %(creditor)s"),
        "whatFor": _("What for"),
        "secretBoon": _("Secret: keep it off the register"),
    }


def _of_acting() -> dict[str, str]:
    return {
        "otherPool": _("Other pool"),
        "onWhom": _("On whom?"),
        "onItsUser": _("On its user"),
        "nobodyElse": _("Nobody else"),
        "alsoOn": _("Find another target"),
        "onSomebody": _("Or on somebody else, if the power allows it"),
        "attribute": _("Attribute"),
        "and": _("And"),
        "theirAttribute": _("Their Attribute"),
        "andTheir": _("Their second trait"),
        "against": _("Against"),
        "modifier": _("Modifier"),
        "difficulty": _("Difficulty"),
        "successes": _("Successes, from real dice"),
        "spendWillpower": _("Spend Willpower for 3 dice"),
        "vitae": _("Vitae to spend"),
        "willpower": _("Willpower to spend"),
        "bodyLocation": _("Where the body lies"),
        "openly": _("Openly: the target is told"),
        "rouseChecks": _("Rouse checks"),
        "rouseLater": _("Thrown when sent"),
        "rousePassed": _("Passed"),
        "rouseFailed": _("Failed: %(count)s"),
        "won": _("Won"),
        "tied": _("Tied"),
        "success": _("Success"),
        "failure": _("Failure"),
        "miss": _("Miss"),
        "otherwise": _("If the table decided otherwise"),
        "addedLater": _("Its damage and cost are added when it is sent, so do not tap them too."),
        "beforeTicks": _("The damage shown leaves out what is ticked."),
        "withSuccesses": _("Successes %(count)s: %(hit)s"),
        "theirSuccesses": _("Their successes"),
        "unopposed": _("Nothing of theirs counts against it."),
        "needsAttention": _("Go on only if you have the attention of %(names)s."),
        "lost": _("Lost"),
        "worked": _("It worked"),
        "failed": _("It failed"),
        "clash": _("Clash of Wills"),
        "clashWithWhom": _("Clashes with whom?"),
        "powerOf": _("The power of %(name)s"),
        "addSomebody": _("Add somebody"),
        "nameWon": _("%(name)s won"),
    }


def for_a_pack() -> dict[str, str]:
    return _of_the_pack() | _of_the_door() | _of_people() | _of_acting()
