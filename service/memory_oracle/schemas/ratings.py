"""A person's rating. The library checks its numbers."""

from dataclasses import fields
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ConfigDict, GetPydanticSchema

import memory_solver as solver
from memory_oracle.schemas.base import NoBoolAsFloat, Request
from memory_solver.errors import plain_name


class Rating(Request):
    """What is known of a person's memory. Without numbers, it is that of someone new."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=False)

    level: Annotated[float, NoBoolAsFloat] | None = None
    """From 0 to 9: the level whose bot does as well as they do."""
    low: Annotated[float, NoBoolAsFloat] | None = None
    """With `high`, a 90% interval."""
    high: Annotated[float, NoBoolAsFloat] | None = None


_REST_OF_AN_ANSWER = {
    plain_name(field.name) for kind in (solver.Rated, solver.GameRating) for field in fields(kind)
} - Rating.model_fields.keys()


def _just_the_rating(given: Any) -> Any:
    """The whole answer of `rate` will do."""
    if not isinstance(given, dict) or given.keys() <= Rating.model_fields.keys():
        return given
    return {k: v for k, v in given.items() if plain_name(k[:100]) not in _REST_OF_AN_ANSWER}


RatingOrNull = (
    Annotated[
        solver.Rating,
        GetPydanticSchema(lambda _, schema_of: schema_of(Rating)),
        BeforeValidator(_just_the_rating),
        AfterValidator(lambda rating: solver.Rating(**vars(rating))),
    ]
    | None
)
"""Read straight into the library's Rating."""
