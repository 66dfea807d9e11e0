"""What the names in a header say about its columns."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

_SPELLINGS = {
    "left": "x x0 x1 xmin minx left xleft xtl tlx topleftx xtopleft",
    "top": "y y0 y1 ymin miny top ytop ytl tly toplefty ytopleft",
    "right": "x2 xmax maxx right xright xbr brx bottomrightx xbottomright",
    "bottom": "y2 ymax maxy bottom ybottom ybr bry bottomrighty ybottomright",
    "centre_x": "cx xc xcenter xcentre centerx centrex xmid midx",
    "centre_y": "cy yc ycenter ycentre centery centrey ymid midy",
    "width": "w width",
    "height": "h height",
    "polygon": "x3",
    "frame": "frame frameid frameno framenr framenum framenumber frameidx frameindex",
    "visible": "visible present exist exists",
    "absent": "absent absence outside outofview",
}
_ROLES = {name: role for role, names in _SPELLINGS.items() for name in names.split()}
_DECORATION = re.compile(r"^(bounding|bbox|box|bb|gt|rect|target)+|(px|pixels?)$")
_AXES = (("left", "right", "centre_x", "width"), ("top", "bottom", "centre_y", "height"))


@dataclass(frozen=True)
class Columns:
    places: dict[str, int]  # of each role
    count: int

    @cached_property
    def of_box(self) -> list[str]:
        """The two roles that give each axis, or nothing if they give no box."""
        # Corners come first: beside them, width and height may be the image's.
        pairs = [
            next((pair for pair in ((start, end), (start, size), (centre, size)) if self.places.keys() >= {*pair}), ())
            for start, end, centre, size in _AXES
        ]
        return [*pairs[0], *pairs[1]] if all(pairs) and "polygon" not in self.places else []

    @cached_property
    def box_places(self) -> list[int]:
        return [self.places[role] for role in self.of_box]

    def to_boxes(self, values: np.ndarray) -> np.ndarray:
        """(n, 4) in the order of `of_box`, as x, y, width, height."""
        starts, sizes = values[:, 0::2].copy(), values[:, 1::2].copy()
        for axis, (_, end, centre, _) in enumerate(_AXES):
            if end in self.of_box:
                sizes[:, axis] -= starts[:, axis]
            elif centre in self.of_box:
                starts[:, axis] -= sizes[:, axis] / 2
        return np.hstack([starts, sizes])


def name_columns(names: list[str]) -> Columns:
    """Unknown names get no role, and neither do two names for the same one."""
    roles = _roles(names)
    places = {role: place for place, role in enumerate(roles) if role and roles.count(role) == 1}
    return Columns(places, len(names))


def known_names(names: list[str]) -> list[str]:
    return [name for name, role in zip(names, _roles(names), strict=True) if role]


def _roles(names: list[str]) -> list[str | None]:
    plain = [_DECORATION.sub("", re.sub(r"[\W_]", "", name.casefold())) for name in names]
    roles = _ROLES | {"x1": "right", "y1": "bottom"} if "x0" in plain else _ROLES
    return [roles.get(name) for name in plain]
