"""What is put around an object in a training crop: backgrounds, look-alikes, shadows and occluders."""

from __future__ import annotations

import math
from random import Random

import cv2
import numpy as np

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.inference.geometry import Geometry
from pw_siamfc_ros.training.pictures import View
from pw_siamfc_ros.training.sighting import Kind
from pw_siamfc_ros.training.warping import Pose, draw_object, draw_scene

_ROLLED, _OCCLUDED = 0.1, 0.3  # shares of crops

Pair = tuple[np.ndarray, np.ndarray, Box, bool]  # template, search, box from the search's centre, presence


class Stage:
    """The random choices of one pair."""

    def __init__(self, geometry: Geometry, random: Random, others: list[View], kind: Kind) -> None:
        self.geometry, self.random, self.others = geometry, random, others
        self.still, self.from_above = kind != Kind.VIDEO, kind == Kind.AERIAL_STILL
        self.mirror = (-1 if self._chance(0.5) else 1, -1 if self._chance(0.04) else 1)

    def _search_pose(self, *, far: bool = False, wobble: float = 3.5) -> Pose:
        random, geometry = self.random, self.geometry
        reach = 0.4 * geometry.stride * (geometry.cells - 1)
        if far:
            reach = max(reach, geometry.context_size / 2)
        elif self._chance(0.7):
            reach = min(reach, geometry.search_size / 4, 52)
        zoom_x, zoom_y = self._zoom(0.35 if self._chance(0.15) else 0.15, 0.12 if self.still else 0.05)
        turned = -1 if self._chance(0.2 if self.still else 0.06) else 1
        angle = random.gauss(0, (0.1 if self.still else 0.05) * (3 if self._chance(0.15) else 1))
        if self._chance(_ROLLED):
            angle = random.uniform(-math.pi, math.pi) if self._chance(0.3) else random.gauss(0, 0.5)
        bends = None
        if self.still:
            knots = np.random.default_rng(random.getrandbits(32)).standard_normal((8, 8, 2), np.float32)
            bends = knots * np.float32(random.uniform(0, wobble))
        shift = random.uniform(-reach, reach), random.uniform(-reach, reach)
        return Pose(geometry.context_size, shift, (zoom_x * turned, zoom_y), angle, bends)

    def _zoom(self, spread: float, stretch: float) -> tuple[float, float]:
        zoom = min(max(self.random.gauss(0, spread), -0.7), 0.7)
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

    def _add_look_alike(self, search: np.ndarray, view: View, pose: Pose) -> None:
        """The target itself in other colours, or another object of its shape."""
        if self._chance(0.4):
            contrast = self.random.choice([-0.7, 0.55])
            draw_object(search, view, pose, tuple(math.exp(contrast + self.random.gauss(0, 0.3)) for _ in range(3)))
        else:
            draw_object(search, self._look_alike(view), pose)

    def _add_neighbour(self, crop: np.ndarray, view: View, target: Pose) -> None:
        """A look-alike or a twin that touches the target, so that one box around both is tempting."""
        pose = self._search_pose()
        scale = abs(target.zoom[1] / pose.zoom[1]) * math.exp(self.random.gauss(0, 0.1))
        pose = pose._replace(
            shift=self._beside(target.place(view.box)), zoom=(pose.zoom[0] * scale, pose.zoom[1] * scale)
        )
        if self._chance(0.35):
            draw_object(crop, view, pose, tuple(math.exp(self.random.gauss(0, 0.1)) for _ in range(3)))
        else:
            self._add_look_alike(crop, view, pose)

    def _add_shadow(self, crop: np.ndarray, view: View, pose: Pose) -> None:
        box, angle = pose.place(view.box), self.random.uniform(-math.pi, math.pi)
        (x, y), length = box.centre, box.height * 0.4
        shift = x + math.sin(angle) * length, y + length - math.cos(angle) * length  # it starts at the feet
        shaded = crop.copy()
        draw_object(shaded, view, pose._replace(shift=shift, angle=angle), (0, 0, 0))
        depth = self.random.uniform(0.3, 0.8)
        cv2.addWeighted(shaded, depth, crop, 1 - depth, 0, crop)

    def _occlude(self, search: np.ndarray, box: Box) -> None:
        """Put something beside the target, or partly over it."""
        if self._chance(_OCCLUDED):
            size, angle = self.geometry.context_size * 7 // 8, self.random.gauss(0, 0.3)
            occluder = max(self.random.choices(self.others, k=4), key=lambda other: other.mask is not None)
            draw_object(search, occluder, Pose(size, self._beside(box), self._zoom(0.1, 0.15), angle))

    def _beside(self, box: Box) -> tuple[float, float]:
        (x, y), way, distance = box.centre, self.random.uniform(-math.pi, math.pi), self.random.uniform(0.45, 1.15)
        return x + math.cos(way) * distance * box.width, y + math.sin(way) * distance * box.height

    def _cover(self, search: np.ndarray, view: View, pose: Pose) -> None:
        """Hide the target under a patch of another picture."""
        ground = self.random.choice(self.others)
        height, width = ground.pixels.shape[:2]
        x, y = self.random.uniform(0.2, 0.8) * width, self.random.uniform(0.2, 0.8) * height
        patch = ground._replace(box=Box.around(x, y, view.box.width, view.box.height), mask=None)
        draw_object(search, patch, pose._replace(zoom=(pose.zoom[0] * 1.35, pose.zoom[1] * 1.35)))

    def _chance(self, share: float) -> bool:
        return self.random.random() < share
