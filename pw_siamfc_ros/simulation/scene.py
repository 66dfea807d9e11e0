"""A synthetic aerial video with true boxes: a drone follows a red car along a country road."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.simulation.landscape import UNIT_SQUARE, fill_polygon, paint_landscape, road_point, rotation
from pw_siamfc_ros.sources.frames import Video

CAR_LENGTH = 60.0  # in the map's pixels
LANE_OFFSET = 21.0
ROAD_RADIANS_PER_S = 0.26
# Outlines in car lengths, with the nose at +x.
BODY = np.array(
    [[-0.5, -0.17], [-0.44, -0.22], [0.4, -0.22], [0.5, -0.13], [0.5, 0.13], [0.4, 0.22], [-0.44, 0.22], [-0.5, 0.17]]
)
GLASS = np.array([[-0.38, -0.15], [-0.25, -0.19], [0.2, -0.19], [0.26, 0], [0.2, 0.19], [-0.25, 0.19], [-0.38, 0.15]])
ROOF = UNIT_SQUARE * (0.34, 0.3) - (0.09, 0)
LAMPS = [UNIT_SQUARE * (0.04, 0.07) + (0.45, side) for side in (-0.12, 0.12)]


class Scene(Video):
    """Drawn frame by frame. `boxes` holds the red car's x, y, width, height in each frame.

    `vehicle_px` is the car's length in the picture, by default a twelfth of the picture's height.
    """

    def __init__(
        self,
        width: int = 1280,
        height: int = 720,
        frame_count: int = 150,
        *,
        fps: float = 30.0,
        seed: int = 0,
        vehicle_px: float | None = None,
    ) -> None:
        random = np.random.default_rng(seed)
        self.width, self.height, self.frame_count, self.fps = width, height, frame_count, fps
        self._zoom = (vehicle_px or height / 12) / CAR_LENGTH
        self._start_angle = random.uniform(0, 2 * np.pi)
        self._land = paint_landscape(random)
        self.boxes = np.array([self.box(index) for index in range(frame_count)])

    def box(self, index: int) -> Box:
        time_s = index / self.fps
        outline = _place(BODY, self._camera(time_s), self._road_angle(time_s), -LANE_OFFSET)
        corner = outline.min(axis=0) + 0.5  # OpenCV draws from the centre of the first pixel
        return Box(*corner.tolist(), *np.ptp(outline, axis=0).tolist())

    def frame(self, index: int) -> np.ndarray:
        time_s = index / self.fps
        camera = self._camera(time_s)
        bgr = cv2.warpAffine(self._land, camera, (self.width, self.height), borderMode=cv2.BORDER_REFLECT)
        for head_start, colour in ((0.9, (215, 215, 210)), (2.6, (150, 90, 40)), (4.6, (60, 190, 220))):
            _draw_car(bgr, camera, self._start_angle + head_start - ROAD_RADIANS_PER_S * time_s, LANE_OFFSET, colour)
        _draw_car(bgr, camera, self._road_angle(time_s), -LANE_OFFSET, (40, 40, 200))
        return bgr

    def read(self, start: int = 0) -> Iterator[np.ndarray]:
        return map(self.frame, range(start, self.frame_count))

    def _road_angle(self, time_s: float) -> float:
        return self._start_angle + ROAD_RADIANS_PER_S * time_s

    def _camera(self, time_s: float) -> np.ndarray:
        """The 2x3 matrix from map to picture. The drone sways about the car, yaws, and climbs and sinks."""
        linear = rotation(0.15 * np.sin(0.5 * time_s)) * self._zoom * (1 - 0.1 * np.sin(0.6 * time_s))
        sway = np.array([0.16 * np.sin(0.9 * time_s - 0.5), 0.12 * np.sin(1.3 * time_s + 0.4)])
        car_in_picture = (0.5 + sway) * (self.width, self.height)
        return np.column_stack([linear, car_in_picture - linear @ road_point(self._road_angle(time_s))])


def _place(outline: np.ndarray, camera: np.ndarray, road_angle: float, lane: float) -> np.ndarray:
    """A car's `outline` in the picture. Traffic keeps to the right."""
    centre = road_point(road_angle, lane)
    ahead_x, ahead_y = road_point(road_angle - 0.01 * np.sign(lane), lane) - centre
    on_map = centre + CAR_LENGTH * outline @ rotation(np.arctan2(ahead_y, ahead_x)).T
    return on_map @ camera[:, :2].T + camera[:, 2]


def _draw_car(bgr: np.ndarray, camera: np.ndarray, road_angle: float, lane: float, colour: tuple[int, ...]) -> None:
    fill_polygon(bgr, _place(BODY, camera, road_angle, lane) + camera[:, :2] @ (3, 4), (52, 50, 48))
    lamps = [(lamp, (225, 245, 250)) for lamp in LAMPS]
    for outline, shade in ((BODY, colour), (GLASS, (62, 48, 36)), (ROOF, tuple(part + 25 for part in colour)), *lamps):
        fill_polygon(bgr, _place(outline, camera, road_angle, lane), shade)
