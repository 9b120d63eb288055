"""A phone that records with no signal, and sends when it is told to."""

from datetime import timedelta
from uuid import uuid4

from django.utils import timezone

from story.services.records import MAX_BATCH
from tests.cast import Api


class Phone:
    def __init__(self, member, wrong_by=timedelta(0)):
        self.member = member
        self.api = Api(member)
        self.device = uuid4().hex
        self.wrong_by = wrong_by
        self.queue = []

    @property
    def clock(self):
        return timezone.now() + self.wrong_by

    def record(self, what, /, ago=0, **facts):
        """`ago` is in minutes."""
        at = self.clock - timedelta(minutes=ago)
        self.queue.append({"key": uuid4().hex, "kind": what, "at": at, "facts": facts})
        return self.queue[-1]

    def post(self, records, waiting=0):
        batch = {"device": self.device, "sent_at": self.clock, "waiting": waiting}
        response = self.api.post("night/records/", **batch, records=records)
        assert response.status_code == 200, response.content
        return response.json()["records"]

    def send(self, most=MAX_BATCH):
        """The outcomes of one batch."""
        batch = self.queue[:most]
        self.queue = self.queue[most:]
        return self.post(batch, len(self.queue))

    def outcomes(self):
        return [x["outcome"] for x in self.send()]
