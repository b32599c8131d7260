"""Declares the records that kernels work on as classes, so that mypy checks their fields. It loads no numpy itself.

A kernel is given one element of an array whose dtype is `record_dtype(Class)`, and reads its fields as attributes.
Python reads them as `record["name"]`. Integers are signed, since numba keeps unsigned arithmetic unsigned.
"""

import typing
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

if TYPE_CHECKING:
    import numpy as np

Bool: TypeAlias = Annotated[bool, "?"]
Int8: TypeAlias = Annotated[int, "i1"]
Int32: TypeAlias = Annotated[int, "i4"]
Int64: TypeAlias = Annotated[int, "i8"]
Float: TypeAlias = Annotated[float, "f8"]


def record_dtype(record: type) -> "np.dtype[Any]":
    """Each field is one of the types above, `Annotated[Array, dtype, shape]`, or another such class."""
    import numpy as np

    fields = []
    for name, hint in typing.get_type_hints(record, include_extras=True).items():
        layout = hint.__metadata__ if typing.get_origin(hint) is Annotated else (record_dtype(hint),)
        fields.append((name, *layout))
    return np.dtype(fields, align=True)
