"""Composes one of the snapper's training pairs: a hint, and the crop about a tap or a rough box."""

from __future__ import annotations

import math

import numpy as np

from pw_siamfc_ros.inference.geometry import context_side
from pw_siamfc_ros.inference.hints import draw_hint
from pw_siamfc_ros.training.degrading import degrade_crop
from pw_siamfc_ros.training.overlays import overlay_pick
from pw_siamfc_ros.training.pictures import View
from pw_siamfc_ros.training.staging import Pair, Stage
from pw_siamfc_ros.training.warping import Pose, draw_object, draw_scene

_DRAWN, _ON_A_PART, _ON_THE_GROUND = 0.42, 0.07, 0.11  # shares of pairs; the rest are taps on a whole object
_CAREFUL, _CROWDED, _SHADOWED, _TURNED = 0.2, 0.3, 0.45, 0.5
_WHOLE_ZOOMS, _PART_ZOOMS = (0.28, 2.0), (3.2, 8.0)  # 1 gives the object a third of the crop's side


class PickComposer(Stage):
    def staged(self, view: View, *, is_pasted: bool) -> Pair:
        luck, side = self.random.random(), self.geometry.search_size
        if not is_pasted and luck > 1 - _ON_A_PART - _ON_THE_GROUND:
            pose = self._tap(view, _PART_ZOOMS) if luck > 1 - _ON_A_PART else self._tap_beside(view)
            crop = draw_scene(view, pose, side, self._beyond())
            return draw_hint(self.geometry), self._filmed(crop), pose.place(view.box), False
        hint, pose = self._pick(view, is_drawn=luck < _DRAWN)
        crop = self._background(side) if is_pasted else draw_scene(view, pose, side, self._beyond())
        box = pose.place(view.box)
        if is_pasted:
            if self._chance(_SHADOWED):
                self._add_shadow(crop, view, pose)
            if self._chance(_CROWDED):
                self._add_neighbour(crop, view, pose)
            box = draw_object(crop, view, pose)
        return hint, self._filmed(crop), box, True

    def plain(self, view: View) -> Pair:
        hint, pose = self._pick(view, is_drawn=self._chance(_DRAWN))
        return hint, draw_scene(view, pose, self.geometry.search_size), pose.place(view.box), True

    def _pick(self, view: View, *, is_drawn: bool) -> tuple[np.ndarray, Pose]:
        if not is_drawn:
            return draw_hint(self.geometry), self._tap(view, _WHOLE_ZOOMS)
        random, error = self.random, 0.2 if self._chance(_CAREFUL) else 1
        _, _, width, height = self._posed(1).place(view.box)
        stretch = math.exp(random.gauss(0, random.choice([0.03, 0.14]) * error))
        width, height = width * stretch, height / stretch
        scale = self.geometry.context_size / context_side(width, height)
        pose = self._shifted(view, self._posed(math.exp(random.uniform(-0.85, 0.75) * error)), 0.2 * error)
        return draw_hint(self.geometry, width * scale, height * scale), pose

    def _tap(self, view: View, zooms: tuple[float, float]) -> Pose:
        """Some miss, as a finger is wider than a small object."""
        pose = self._posed(math.exp(self.random.uniform(*map(math.log, zooms))))
        if self.from_above and self._chance(_TURNED):
            pose = pose._replace(angle=self.random.choice([-1, 1]) * math.pi / 2)
        return self._shifted(view, pose, 0.4 if self._chance(0.12) else 0.16)

    def _tap_beside(self, view: View) -> Pose:
        pose = self._posed(math.exp(self.random.uniform(*map(math.log, _WHOLE_ZOOMS))))
        box, way, distance = pose.place(view.box), self.random.uniform(-math.pi, math.pi), self.random.uniform(1.3, 2.8)
        return pose._replace(shift=(math.cos(way) * distance * box.width, math.sin(way) * distance * box.height))

    def _posed(self, zoom: float) -> Pose:
        x, y = self._zoom(0, 0.06)
        return Pose(self.geometry.context_size, zoom=(x * zoom, y * zoom), angle=self.random.gauss(0, 0.04))

    def _shifted(self, view: View, pose: Pose, spread: float) -> Pose:
        _, _, width, height = pose.place(view.box)
        return pose._replace(shift=(self.random.gauss(0, spread) * width, self.random.gauss(0, spread) * height))

    def _filmed(self, crop: np.ndarray) -> np.ndarray:
        crop = degrade_crop(crop, self.random)
        overlay_pick(crop, self.random)
        return crop
