"""What every page and API route is built on."""

ACCOUNT_ID = "seneschal.account"  # in `request.META` once the caller is known, for the log
