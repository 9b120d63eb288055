from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from astral import Observer
from astral.sun import sunrise


@dataclass(frozen=True)
class DawnTimes:
    """Dawn is sunrise, or a set hour where the place is unknown or the sun does not rise."""

    zone: ZoneInfo
    set_hour: int
    latitude: float | None = None
    longitude: float | None = None

    def _sunrise(self, day: date) -> datetime | None:
        if self.latitude is None or self.longitude is None:
            return None
        try:
            return sunrise(Observer(self.latitude, self.longitude), day, self.zone).astimezone(UTC)
        except ValueError:
            return None

    def dawn_on(self, day: date) -> datetime:
        dawn = self._sunrise(day)
        if not dawn:
            # astral also misses the one day on which sunrise moves across midnight in Greenwich.
            before, after = (self._sunrise(day + timedelta(x)) for x in (-1, 1))
            dawn = before + (after - before) / 2 if before and after else None
        dawn = dawn or datetime.combine(day, time(self.set_hour), self.zone)
        return dawn.astimezone(UTC).replace(microsecond=0)

    def dawn_after(self, moment: datetime, nights: int = 1) -> datetime:
        days = (moment.astimezone(self.zone).date() + timedelta(ahead) for ahead in count())
        first = next(day for day in days if self.dawn_on(day) > moment)
        return self.dawn_on(first + timedelta(nights - 1))
