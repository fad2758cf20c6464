"""CP-SAT's parameters from keywords, and those of them under which it proves nothing."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from .._errors import optional


def parameters_of(values: object) -> Any:
    """A `SatParameters` message, from a mapping, or from such a message of either of OR-Tools' two classes."""
    message = optional("ortools.sat.sat_parameters_pb2", "cpsat").SatParameters
    if not isinstance(values, Mapping):
        text_format = optional("google.protobuf.text_format", "cpsat")
        try:
            return text_format.Parse(str(values), message())
        except text_format.ParseError as cause:
            raise ValueError(str(cause)) from None
    parameters = message()
    for name, value in values.items():
        field = message.DESCRIPTOR.fields_by_name.get(name)
        if field is None:
            raise AttributeError(f"CP-SAT has no parameter `{name}`")
        try:
            if field.is_repeated:
                is_one = isinstance(value, str | Mapping) or not isinstance(value, Iterable)
                converted = [_converted(field, item) for item in ([value] if is_one else value)]
            else:
                converted = _converted(field, value)
            parameters.MergeFrom(message(**{name: converted}))
        except (TypeError, ValueError) as cause:
            raise TypeError(f"CP-SAT's `{name}` cannot be {value!r}: {cause}") from None
    return parameters


def _converted(field: Any, value: Any) -> Any:
    if field.message_type:
        return parameters_of(value)
    if field.enum_type:
        # The constants of `cp_model` are no ints.
        return getattr(value, "name", value)
    # Nor are NumPy's numbers.
    return value.item() if hasattr(value, "item") else value


def is_exact(parameters: Any, has_hint: bool) -> bool:
    """Whether CP-SAT's bounds, and its INFEASIBLE, then hold for the whole program.

    Limits on the gap or the effort are not among the exceptions, as they leave its bound true.
    """
    searches_only_the_hint = has_hint and parameters.fix_variables_to_their_hinted_value
    # The first trusts an LP in floating point. OR-Tools says of the second that it can give wrong optima.
    is_unsound = not parameters.use_exact_lp_reason or parameters.use_optional_variables
    if searches_only_the_hint or is_unsound:
        return False
    return all(is_exact(nested, has_hint) for nested in parameters.subsolver_params)
