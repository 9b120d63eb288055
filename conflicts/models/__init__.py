from conflicts.models.activations import Activation, Aim
from conflicts.models.attention import Attention
from conflicts.models.calls import Call
from conflicts.models.challenges import Challenge
from conflicts.models.clashes import Clash, Contestant
from conflicts.models.deeds import Deed, Payment, StatusChange, TrackerMove
from conflicts.models.effects import Condition, Effect, Piercing
from conflicts.models.items import Handover, Item
from conflicts.models.questions import Question
from conflicts.models.scenes import Combat, Fighter, Loan, Narrator, Presence, Scene
