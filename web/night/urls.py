from django.urls import include, path
from rest_framework.routers import SimpleRouter

from web.common.api import routes
from web.common.pages import Urls
from web.night.api.activations import Activations, SceneActivations, UsablePowers
from web.night.api.attention import AllAttention, SceneAttention
from web.night.api.calls import Calls
from web.night.api.challenges import Challenges
from web.night.api.clashes import Clashes
from web.night.api.conditions import Conditions
from web.night.api.effects import Effects
from web.night.api.items import Items
from web.night.api.narrators import Narrators, Questions
from web.night.api.night import Deeds, Night
from web.night.api.pack import Packs
from web.night.api.records import ComingBack, PhoneRecords, SilentPhones
from web.night.api.scenes import Joining, Scenes
from web.night.api.trackers import Trackers
from web.night.pages import (
    acting,
    attention,
    calls,
    challenges,
    clashes,
    combat,
    conditions,
    effects,
    following,
    items,
    narrators,
    night,
    nights_end,
    powers,
    records,
    scenes,
    sheets,
    trackers,
)

tonight: Urls = [
    path("", night.tonight, name="tonight"),
    path("log/", night.log, name="night-log"),
    path("log/<uuid:id>/undo/", night.undo_deed, name="undo-deed"),
    path("dawn/", night.dawn, name="call-dawn"),
    path("end/", nights_end.end, name="end-night"),
    path("records/", records.listing, name="phone-records"),
    path("records/apply/", records.apply_all, name="apply-records"),
    path("records/<uuid:id>/", records.change, name="change-record"),
    path("records/<uuid:id>/apply/", records.apply, name="apply-record"),
    path("records/<uuid:id>/drop/", records.drop, name="drop-record"),
    path("records/<uuid:id>/put-back/", records.put_back, name="put-back-record"),
    path("join/", scenes.join, name="join-scene"),
    path("scenes/new/", scenes.new, name="new-scene"),
    path("scenes/<uuid:id>/", scenes.scene, name="scene"),
    path("scenes/<uuid:id>/end/", scenes.end, name="end-scene"),
    path("scenes/<uuid:id>/mortal/", scenes.mortal, name="add-mortal"),
    path("scenes/<uuid:id>/stock/", combat.stock, name="stock"),
    path("scenes/<uuid:id>/stock/add/", combat.add_stock, name="add-stock"),
    path("scenes/<uuid:id>/people/", scenes.people, name="scene-people"),
    path("scenes/<uuid:id>/people/add/", scenes.add, name="add-to-scene"),
    path("scenes/<uuid:id>/people/<uuid:character_id>/", scenes.person, name="scene-person"),
    path("scenes/<uuid:id>/people/<uuid:character_id>/meet/", attention.meet, name="meet"),
    path("scenes/<uuid:id>/people/<uuid:character_id>/leave/", scenes.leave, name="leave-scene"),
    path("scenes/<uuid:id>/attention/", attention.record, name="record-attention"),
    path("scenes/<uuid:id>/combat/", combat.order, name="combat"),
    path("scenes/<uuid:id>/combat/next/", combat.advance, name="next-count"),
    path("scenes/<uuid:id>/combat/back/", combat.go_back, name="previous-count"),
    path("scenes/<uuid:id>/combat/end/", combat.end, name="end-combat"),
    path("scenes/<uuid:id>/narrators/", narrators.choose, name="scene-narrators"),
    path("scenes/<uuid:id>/people/<uuid:character_id>/sheet/", narrators.sheet, name="lent-sheet"),
    path("scenes/<uuid:id>/ask/", narrators.ask, name="ask-storyteller"),
    path("narrators/", narrators.listing, name="narrators"),
    path("narrators/<uuid:id>/", narrators.loans, name="loans"),
    path("calls/", calls.call, name="call-storyteller"),
    path("calls/<uuid:id>/take/", calls.take, name="take-call"),
    path("calls/<uuid:id>/give-back/", calls.give_back, name="give-back-call"),
    path("calls/<uuid:id>/close/", calls.close, name="close-call"),
    path("questions/<uuid:id>/", narrators.answer, name="answer-question"),
    path("questions/<uuid:id>/come/", narrators.come, name="come-to-narrator"),
    path("questions/<uuid:id>/withdraw/", narrators.withdraw, name="withdraw-question"),
    path("attention/<uuid:id>/concede/", attention.concede, name="concede-attention"),
    path("attention/<uuid:id>/reveal/", attention.reveal, name="reveal-attention"),
    path("attention/<uuid:id>/end/", attention.end, name="end-attention"),
    path("act/", acting.act, name="act"),
    path("uses/<uuid:id>/", powers.activation, name="activation"),
    path("uses/<uuid:id>/allow/", powers.allow, name="allow-power"),
    path("uses/<uuid:id>/relent/", powers.relent, name="relent"),
    path("uses/<uuid:id>/agree/", powers.agree, name="agree-power"),
    path("uses/<uuid:id>/dispute/", powers.dispute, name="dispute-power"),
    path("uses/<uuid:id>/drop/", powers.drop, name="drop-power"),
    path("effects/", effects.all_effects, name="effects"),
    path("effects/all/", effects.all_effects, {"past": True}, name="past-effects"),
    path("effects/new/", effects.new, name="new-effect"),
    path("effects/<uuid:id>/", effects.effect, name="effect"),
    path("effects/<uuid:id>/believe/", effects.believe, name="write-belief"),
    path("effects/<uuid:id>/follow/", following.follow, name="follow-scene"),
    path("effects/<uuid:id>/end/", effects.end, name="end-effect"),
    path("effects/<uuid:id>/reveal/", effects.reveal, name="reveal-effect"),
    path("characters/<uuid:id>/", sheets.state, name="sheet-panel"),
    path("characters/<uuid:id>/tracker/", trackers.step, name="night-tracker"),
    path("characters/<uuid:id>/wound/", trackers.wound, name="wound"),
    path("characters/<uuid:id>/rouse/", trackers.rouse, name="rouse"),
    path("characters/<uuid:id>/mend/", trackers.mend, name="mend"),
    path("characters/<uuid:id>/dodge/", trackers.dodge, name="dodge"),
    path("characters/<uuid:id>/surge/", trackers.surge, name="surge"),
    path("characters/<uuid:id>/tally/", trackers.tally, name="throw-tally"),
    path("characters/<uuid:id>/feed/", trackers.feed, name="feed"),
    path("characters/<uuid:id>/beat/", trackers.beat, name="beat"),
    path("characters/<uuid:id>/remorse/", trackers.remorse, name="remorse"),
    path("characters/<uuid:id>/conditions/", conditions.add_condition, name="add-condition"),
    path("conditions/<uuid:id>/lift/", conditions.lift_condition, name="lift-condition"),
]
nested = SimpleRouter(use_regex_path=False)
nested.register("scenes/<uuid:scene_id>/attention", SceneAttention, "scene-attention")
nested.register("scenes/<uuid:scene_id>/activations", SceneActivations, "scene-activations")
nested.register("characters/<uuid:character_id>/conditions", Conditions, "conditions")
nested.register("characters/<uuid:character_id>/powers", UsablePowers, "usable-powers")

chronicle_pages: Urls = [
    path("tonight/", include(tonight)),
    path("characters/<uuid:id>/status/", sheets.status, name="status"),
    path("challenges/", challenges.past, name="challenges"),
    path("challenges/<uuid:id>/", challenges.challenge, name="challenge"),
    path("challenges/<uuid:id>/agree/", challenges.agree, name="agree-challenge"),
    path("challenges/<uuid:id>/drop/", challenges.drop, name="drop-challenge"),
    path("items/", items.all_items, name="items"),
    path("items/new/", items.edit, name="new-item"),
    path("items/<uuid:id>/", items.item, name="item"),
    path("items/<uuid:id>/edit/", items.edit, name="edit-item"),
    path("items/<uuid:id>/hand-over/", items.hand_over, name="hand-over-item"),
    path("items/<uuid:id>/wear/", items.wear, name="wear-item"),
    path("clashes/", clashes.past, name="clashes"),
    path("clashes/new/", clashes.new, name="new-clash"),
    path("clashes/<uuid:id>/", clashes.clash, name="clash"),
    path("clashes/<uuid:id>/settle/", clashes.settle, name="settle-clash"),
    path("clashes/<uuid:id>/side/", clashes.side, name="change-side"),
    path("clashes/<uuid:id>/dismiss/", clashes.dismiss, name="dismiss-clash"),
]
chronicle_api: Urls = [
    *nested.urls,
    *routes(clashes=Clashes, scenes=Scenes, attention=AllAttention, activations=Activations),
    *routes(night=Packs, scenes=Joining),
    *routes(effects=Effects, deeds=Deeds, night=Night),
    *routes(night=ComingBack, phone_records=PhoneRecords, silent_phones=SilentPhones),
    *routes(narrators=Narrators, questions=Questions, calls=Calls),
    *routes(challenges=Challenges, items=Items, characters=Trackers),
]
