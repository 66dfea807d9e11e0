"""Stages one training pair: poses, backgrounds, look-alikes and occluders."""

from __future__ import annotations

import math
from random import Random

import numpy as np

from pw_siamfc_ros.tracking.box import Box
from pw_siamfc_ros.tracking.geometry import Geometry
from pw_siamfc_ros.training.pictures import View
from pw_siamfc_ros.training.warping import Pose, draw_object, draw_scene

# Shares of pairs. A still picture's surroundings match exactly in both crops, and would do the target's work:
# so some targets are pasted, some templates get other surroundings, and some targets are covered in place.
PASTED, _NEW_SURROUNDINGS, _COVERED, _ELSEWHERE, _OCCLUDED = 0.25, 0.4, 0.07, 0.09, 0.3

Pair = tuple[np.ndarray, np.ndarray, Box, bool]  # template, search, box from the search's centre, presence


class Stage:
    """The random choices of one pair."""

    def __init__(self, geometry: Geometry, random: Random, others: list[View], *, still: bool) -> None:
        self.geometry, self.random, self.others, self.still = geometry, random, others, still
        self.mirror = (-1 if self._chance(0.5) else 1, -1 if self._chance(0.04) else 1)

    def natural(self, view: View, later: View) -> Pair:
        template_pose, pose, side = self._template_pose(), self._search_pose(), self.geometry.search_size
        if self._chance(_NEW_SURROUNDINGS if self.still else _NEW_SURROUNDINGS / 4):
            template = self._background(self.geometry.template_size)
            draw_object(template, view, template_pose)
        else:
            template = draw_scene(view, template_pose, self.geometry.template_size, self._beyond())
        if self._chance(_ELSEWHERE / (1 - PASTED)):
            stranger = self._look_alike(view)
            return template, draw_scene(stranger, pose, side, self._beyond()), pose.place(stranger.box), False
        search, box = draw_scene(later, pose, side, self._beyond()), pose.place(later.box)
        if self._chance(_COVERED / (1 - PASTED)):
            self._cover(search, later, pose)
            return template, search, box, False
        self._occlude(search, box)
        return template, search, box, True

    def pasted(self, view: View, later: View) -> Pair:
        random, ground = self.random, self.random.choice(self.others)
        template = self._background(self.geometry.template_size, ground)
        search = self._background(self.geometry.search_size, ground if self._chance(0.5) else None)
        draw_object(template, view, self._template_pose())
        if self._chance(0.8):
            twin, contrast = self._chance(0.3), random.choice([-0.55, 0.55])
            tint = tuple(math.exp(contrast + random.gauss(0, 0.25)) for _ in range(3)) if twin else None
            draw_object(search, later if twin else self._look_alike(view), self._search_pose(far=True), tint)
        box = draw_object(search, later, self._search_pose(wobble=6), (math.exp(random.gauss(0, 0.12)),) * 3)
        self._occlude(search, box)
        return template, search, box, True

    def _template_pose(self) -> Pose:
        shift = self.random.gauss(0, 2), self.random.gauss(0, 2)
        zoom = self._zoom(0.04, 0.06 if self.still else 0.04)
        return Pose(self.geometry.context_size, shift, zoom, self.random.gauss(0, 0.04))

    def _search_pose(self, *, far: bool = False, wobble: float = 3.5) -> Pose:
        random, geometry = self.random, self.geometry
        reach = max(0.4 * geometry.stride * (geometry.cells - 1), 52) if far or self._chance(0.3) else 52
        zoom_x, zoom_y = self._zoom(0.3 if self._chance(0.12) else 0.15, 0.12 if self.still else 0.05)
        turned = -1 if self._chance(0.2 if self.still else 0.06) else 1
        angle = random.gauss(0, (0.1 if self.still else 0.05) * (3 if self._chance(0.15) else 1))
        bends = None
        if self.still:
            knots = np.random.default_rng(random.getrandbits(32)).standard_normal((8, 8, 2), np.float32)
            bends = knots * np.float32(random.uniform(0, wobble))
        shift = random.uniform(-reach, reach), random.uniform(-reach, reach)
        return Pose(geometry.context_size, shift, (zoom_x * turned, zoom_y), angle, bends)

    def _zoom(self, spread: float, stretch: float) -> tuple[float, float]:
        zoom = self.random.gauss(0, spread)
        x, y = (mirror * math.exp(zoom + self.random.gauss(0, stretch)) for mirror in self.mirror)
        return x, y

    def _background(self, side: int, ground: View | None = None) -> np.ndarray:
        ground = ground or self.random.choice(self.others)
        shift = self.random.uniform(-90, 90), self.random.uniform(-90, 90)
        return draw_scene(ground, Pose(self.geometry.context_size, shift, self._zoom(0.1, 0)), side, ground.pixels)

    def _beyond(self) -> np.ndarray | None:
        return self.random.choice(self.others).pixels if self._chance(0.6) else None

    def _look_alike(self, view: View) -> View:
        """Of a few other objects, the nearest in shape."""
        aspect = view.box.width / view.box.height
        few = self.random.choices(self.others, k=6)
        return min(few, key=lambda other: abs(math.log(other.box.width / other.box.height / aspect)))

    def _occlude(self, search: np.ndarray, box: Box) -> None:
        """Put something beside the target, or partly over it."""
        if self._chance(_OCCLUDED):
            way, distance = self.random.uniform(-math.pi, math.pi), self.random.uniform(0.4, 1.2)
            x, y = box.centre
            shift = x + math.cos(way) * distance * box.width, y + math.sin(way) * distance * box.height
            pose = Pose(self.geometry.context_size * 7 // 8, shift, self._zoom(0.1, 0.15), self.random.gauss(0, 0.3))
            few = self.random.choices(self.others, k=4)
            draw_object(search, max(few, key=lambda other: other.mask is not None), pose)

    def _cover(self, search: np.ndarray, view: View, pose: Pose) -> None:
        """Hide the target under a patch of another picture."""
        ground = self.random.choice(self.others)
        height, width = ground.pixels.shape[:2]
        x, y = self.random.uniform(0.2, 0.8) * width, self.random.uniform(0.2, 0.8) * height
        patch = ground._replace(box=Box.around(x, y, view.box.width, view.box.height), mask=None)
        draw_object(search, patch, pose._replace(zoom=(pose.zoom[0] * 1.35, pose.zoom[1] * 1.35)))

    def _chance(self, share: float) -> bool:
        return self.random.random() < share
