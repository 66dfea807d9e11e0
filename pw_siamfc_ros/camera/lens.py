"""From a pixel to a direction, by a `sensor_msgs/CameraInfo`."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np

PINHOLE_MODELS = ("plumb_bob", "rational_polynomial", "")
FISHEYE_MODELS = ("equidistant", "fisheye")
# OpenCV's default of five iterations is degrees out in the corners of a wide lens.
UNTIL_SETTLED = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 100, 1e-3)
# OpenCV 5 merged this function into undistortPoints.
undistort_points = getattr(cv2, "undistortPointsIter", cv2.undistortPoints)


def info_topic_beside(image_topic: str) -> str:
    """Where drivers publish the calibration: /front/camera_info for /front/image_raw, compressed or not."""
    return image_topic.removesuffix("/compressed").rpartition("/")[0] + "/camera_info"


class Lens:
    """Raises ValueError for a calibration that cannot be used."""

    def __init__(self, info: Any) -> None:
        self._matrix = np.array(info.k, float).reshape(3, 3)
        coefficients = np.array(info.d, float)
        self._is_fisheye = info.distortion_model in FISHEYE_MODELS
        if self._matrix[0, 0] == 0:
            raise ValueError("the camera is not calibrated")
        if not (np.isfinite([*info.k, *info.d]).all() and self._matrix[0, 0] > 0 and self._matrix[1, 1] > 0):
            raise ValueError("the calibration must be finite, with positive focal lengths")
        if info.distortion_model not in PINHOLE_MODELS + FISHEYE_MODELS and coefficients.any():
            known = ", ".join(filter(None, PINHOLE_MODELS + FISHEYE_MODELS))
            raise ValueError(f"distortion model {info.distortion_model!r} is not one of {known}")
        most = 4 if self._is_fisheye else 14
        if coefficients[most:].any():
            raise ValueError(f"{info.distortion_model} takes {most} coefficients at most, not {len(coefficients)}")
        self._distortion = np.pad(coefficients, (0, most))[:most]

        # The calibration is for the whole sensor; the image is a binned window on it (REP 104).
        self._origin = info.roi.x_offset, info.roi.y_offset
        self._window = info.roi.width or info.width, info.roi.height or info.height
        self._binning = max(info.binning_x, 1), max(info.binning_y, 1)

    def ray(self, pixel: tuple[float, float], image_size: tuple[int, int]) -> np.ndarray:
        """The unit vector through `pixel` in the optical frame: x right, y down, z ahead."""
        expected = tuple(side // binning for side, binning in zip(self._window, self._binning, strict=True))
        if image_size != expected and any(expected):
            raise ValueError("the calibration is for {}x{} images, not {}x{}".format(*expected, *image_size))
        # Boxes count from the corner of the first pixel; calibrations count from its centre.
        on_sensor = np.multiply(pixel, self._binning) + self._origin - 0.5
        ray = self._fisheye_ray(on_sensor) if self._is_fisheye else self._pinhole_ray(on_sensor)
        if not np.isfinite(ray).all():
            raise ValueError("the calibration gives no direction for the target's pixel")
        return ray / np.linalg.norm(ray)

    def _pinhole_ray(self, point: np.ndarray) -> np.ndarray:
        flat = undistort_points(
            point.reshape(1, 1, 2), self._matrix, self._distortion, R=None, P=None, criteria=UNTIL_SETTLED
        )
        return np.append(flat, 1.0)

    def _fisheye_ray(self, point: np.ndarray) -> np.ndarray:
        """Solved for the angle, because OpenCV answers with a point on a plane, which ends at 90 degrees."""
        x, y, _ = np.linalg.solve(self._matrix, [*point, 1.0])
        radius = np.hypot(x, y)
        k1, k2, k3, k4 = self._distortion
        roots = np.roots([k4, 0, k3, 0, k2, 0, k1, 0, 1, -radius])
        angle = min((root.real for root in roots if root.imag == 0 and 0 <= root.real <= np.pi), default=np.nan)
        across = np.sin(angle) / radius if radius else 0.0
        return np.array([x * across, y * across, np.cos(angle)])
