"""Base types for reading other programs' JSON."""

from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from exchange.reading.cells import amount
from exchange.reading.markup import in_words


def _hundredths(value: object) -> int:
    return amount(f"{value:.2f}" if isinstance(value, float) else str(value))


Dots = Annotated[int, Field(ge=-999, le=999)]
Xp = Annotated[int, BeforeValidator(_hundredths)]
FOUNDRY_DATA = AliasChoices("system", "data")  # the second is from before Foundry 10


class LenientModel(BaseModel):
    """Null and empty text mean the same as absent, and unknown fields are kept."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value not in (None, "")}

    @property
    def rest(self) -> dict[str, Any]:
        return self.model_extra or {}

    def filled(self, *but: str) -> dict[str, str]:
        """The unknown fields that hold anything, as text."""
        return {k: text for k, x in self.rest.items() if k not in but and (text := in_words(x))}
