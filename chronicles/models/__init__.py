from chronicles.models.accounts import ApiToken, Attempt, Receipt, User
from chronicles.models.base import Record
from chronicles.models.chronicle import CatalogueEntry, Chronicle, GameDate, Introduction, Webhook
from chronicles.models.concerns import Concern, ConcernMessage, ConcernReader
from chronicles.models.members import Invite, LogLine, Member
from chronicles.models.messages import Device, Message, PushKey
from chronicles.models.permissions import Duty, Permission, Role
from chronicles.models.safety import Acceptance, SafetyChange, SafetyRecord
from chronicles.models.sign_in import DiscordAccount, Pairing, SignInLink
from chronicles.models.watched import Change, Watched, WatchedQuerySet
