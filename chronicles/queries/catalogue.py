from typing import Any

from django.http import Http404

from chronicles.models import Member
from rulebook.rulesets.catalogue import Listing


def listings(member: Member, kind: str) -> dict[str, Any]:
    return dict(getattr(member.rules, kind))


def listing_or_404(member: Member, kind: str, slug: str) -> Listing:
    if slug not in listings(member, kind):
        raise Http404
    listing: Listing = listings(member, kind)[slug]
    return listing
