"""Composes one of the tracker's training pairs."""

from __future__ import annotations

import math

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.training.pictures import View
from pw_siamfc_ros.training.staging import Pair, Stage
from pw_siamfc_ros.training.warping import Pose, draw_object, draw_scene

# Shares of pairs. A still picture's surroundings match exactly in both crops, and would do the target's work:
# so some targets are pasted, some templates get other surroundings, and some targets are covered in place.
PASTED, _NEW_SURROUNDINGS, _COVERED, _ELSEWHERE = 0.25, 0.4, 0.05, 0.06
_CROWDED, _SHADOWED, _TURNED = 0.45, 0.35, 0.25
_OUT_OF_SIGHT, _REFRAMED, _FAINT = 0.03, 0.12, 0.2


class PairComposer(Stage):
    def natural(self, view: View, later: View) -> Pair:
        template_pose, pose, side = self._template_pose(), self._search_pose(), self.geometry.search_size
        if self._chance(_REFRAMED):
            view, later = self._reframed(view, later)
        if self.from_above and self._chance(_TURNED):
            # Only a long box shows how its object lies. Any other stays true under right angles alone.
            long = max(view.box[2:]) > 1.7 * min(view.box[2:])
            pose = pose._replace(angle=self.random.gauss(0, 0.8) if long else self.random.choice([-1, 1]) * math.pi / 2)
        if self._chance(_NEW_SURROUNDINGS if self.still else _NEW_SURROUNDINGS / 4):
            template = self._background(self.geometry.template_size)
            draw_object(template, view, template_pose)
        else:
            template = draw_scene(view, template_pose, self.geometry.template_size, self._beyond())
        if self._chance(_ELSEWHERE / (1 - PASTED)):
            stranger = self._look_alike(view)
            return template, draw_scene(stranger, pose, side, self._beyond()), pose.place(stranger.box), False
        if self._chance(_OUT_OF_SIGHT / (1 - PASTED)):
            pose = self._past_the_edge(pose, later)
            return template, draw_scene(later, pose, side, self._beyond()), pose.place(later.box), False
        crowded = self._chance(_CROWDED / 2)
        pose = self._swollen(pose) if crowded else pose
        search, box = draw_scene(later, pose, side, self._beyond()), pose.place(later.box)
        if self._chance(_COVERED / (1 - PASTED)):
            self._cover(search, later, pose)
            return template, search, box, False
        if crowded:
            self._add_neighbour(search, view, pose)
            draw_object(search, later, pose)  # in front of it
        else:
            self._occlude(search, box)
        return template, search, box, True

    def pasted(self, view: View, later: View) -> Pair:
        random, ground = self.random, self.random.choice(self.others)
        template = self._background(self.geometry.template_size, ground)
        search = self._background(self.geometry.search_size, ground if self._chance(0.5) else None)
        template_pose, pose = self._template_pose(), self._search_pose(wobble=6)
        crowded, shadowed = self._chance(_CROWDED), self._chance(_SHADOWED)
        pose = self._swollen(pose) if crowded or shadowed else pose
        if shadowed:
            self._add_shadow(template, view, template_pose)
            self._add_shadow(search, later, pose)
        if self._chance(_CROWDED / 2):
            self._add_neighbour(template, later, template_pose)
        if crowded:
            self._add_neighbour(search, view, pose)
        elif self._chance(0.8):
            self._add_look_alike(search, later, self._search_pose(far=True))
        opacity = random.uniform(0.4, 0.8) if self._chance(_FAINT) and not crowded else 1
        draw_object(template, view, template_pose, opacity=opacity)
        box = draw_object(search, later, pose, (math.exp(random.gauss(0, 0.15)),) * 3, opacity)
        self._occlude(search, box)
        return template, search, box, True

    def _template_pose(self) -> Pose:
        shift = self.random.gauss(0, 2), self.random.gauss(0, 2)
        zoom = self._zoom(0.04, 0.06 if self.still else 0.04)
        return Pose(self.geometry.context_size, shift, zoom, self.random.gauss(0, 0.04))

    def _swollen(self, pose: Pose) -> Pose:
        """Often cut as for a box that has already taken in a neighbour, so that the network learns the way back."""
        zoom = self.random.uniform(0.55, 0.9) if self._chance(0.5) and abs(pose.zoom[1]) > 0.8 else 1
        return pose._replace(zoom=(pose.zoom[0] * zoom, pose.zoom[1] * zoom))

    def _reframed(self, *views: View) -> list[View]:
        """The same part of each box, or more than all of it: the template says what the target is, not an outline."""
        across, down = (math.exp(self.random.uniform(-0.6, 0.4)) for _ in range(2))
        right, lower = (0.5 + self.random.uniform(-0.5, 0.5) * (1 - share) for share in (across, down))
        return [
            view._replace(
                box=Box.around(x + right * width, y + lower * height, width * across, height * down), mask=None
            )
            for view in views
            for x, y, width, height in [view.box]
        ]

    def _past_the_edge(self, pose: Pose, view: View) -> Pose:
        """The target's own surroundings, without it."""
        shift, axis = list(pose.shift), self.random.randrange(2)
        shift[axis] = self.random.choice([-0.5, 0.5]) * (self.geometry.search_size + pose.place(view.box)[2 + axis])
        return pose._replace(shift=(shift[0], shift[1]))
