from django.urls import path

from web.common.api import routes
from web.common.pages import Urls
from web.people.api.claims import Claims, RosterAddresses
from web.people.api.invites import Invites, Joining
from web.people.api.members import Members
from web.people.pages import claims, invites, members, roster_invites

site_pages: Urls = [
    path("join/<slug:code>/", invites.join, name="join"),
]
chronicle_pages: Urls = [
    path("invites/", invites.invites, name="invites"),
    path("invites/<uuid:id>/", invites.invite, name="invite"),
    path("invites/<uuid:id>/revoke/", invites.revoke, name="revoke-invite"),
    path("invites/roster/", roster_invites.addresses, name="roster-invites"),
    path("invites/roster/send/", roster_invites.send, name="send-roster-invites"),
    path("claim/", claims.claim, name="claim"),
    path("claims/", claims.waiting, name="claims"),
    path("claims/decide/", claims.decide, name="decide-claims"),
    path("claims/<uuid:id>/withdraw/", claims.withdraw, name="withdraw-claim"),
    path("you/", members.profile, name="profile"),
    path("playing/", members.playing, name="playing"),
    path("view-as/", members.view_as, name="view-as"),
    path("guide/", members.guide, name="guide"),
    path("people/", members.people, name="people"),
    path("people/<uuid:id>/", members.person, name="person"),
    path("people/<uuid:id>/remove/", members.remove, name="remove-member"),
    path("people/<uuid:id>/reset-link/", members.reset_link, name="reset-link"),
]
site_api = routes(invites=Joining)
chronicle_api = routes(
    members=Members, invites=Invites, claims=Claims, roster_addresses=RosterAddresses
)
