"""For the apps above this one, which it cannot call."""

from django.dispatch import Signal

# Sent under the lock, with `member`, after a change of her role or duties, or her leaving.
rights_changed = Signal()

# Sent with `user`, when whoever knew her old password must lose all that it gave them.
account_reclaimed = Signal()
