"""A number of points, or a percentage, which is exact to two decimals."""

from decimal import Decimal
from typing import Any

from cies_app.api.framework.fields import Number
from cies_app.i18n.decimals import json_number, read_points


class Points(Number):
    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, bool):
            self.fail("invalid")
        # Nine decimals, so that a sum of floats, such as 0.1 + 0.2, is taken as it was meant.
        digits = f"{super().to_internal_value(data):.9f}"
        return read_points(digits.rstrip("0").rstrip("."))

    def to_representation(self, points: Any) -> float:
        return json_number(Decimal(points))
