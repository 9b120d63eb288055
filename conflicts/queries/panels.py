from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any


@dataclass(frozen=True)
class PanelData:
    context: dict[str, Any]
    until: datetime | None = None  # when the clock alone may change it
    watches: Collection[object] | None = None  # None has it redrawn after any change
