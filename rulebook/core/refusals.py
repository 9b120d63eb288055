from dataclasses import dataclass


@dataclass(frozen=True)
class Refusal:
    """One broken rule: its code, and a sentence that says what to do about it."""

    code: str
    message: str


def refuse(code: str, message: str, **facts: object) -> Refusal:
    return Refusal(code, message % facts if facts else message)


# Something allowed, which whoever approves it should look at.
Flag = Refusal
flag = refuse
