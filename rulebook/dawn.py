from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from astral import Observer
from astral.sun import sunrise


@dataclass(frozen=True)
class Sky:
    """Dawn is sunrise, or a set hour where the place is unknown or the sun does not rise."""

    zone: ZoneInfo
    set_hour: int
    latitude: float | None = None
    longitude: float | None = None

    def dawn_on(self, day: date) -> datetime:
        dawn = datetime.combine(day, time(self.set_hour), self.zone)
        if self.latitude is not None and self.longitude is not None:
            try:
                dawn = sunrise(Observer(self.latitude, self.longitude), day, self.zone)
            except ValueError:  # polar night, or the midnight sun
                return dawn.astimezone(UTC)
        return dawn.astimezone(UTC).replace(microsecond=0)

    def dawn_after(self, moment: datetime, nights: int = 1) -> datetime:
        days = (moment.astimezone(self.zone).date() + timedelta(ahead) for ahead in count())
        first = next(day for day in days if self.dawn_on(day) > moment)
        return self.dawn_on(first + timedelta(nights - 1))
