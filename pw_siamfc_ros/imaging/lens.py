"""From a pixel to a direction, by a calibration."""

from __future__ import annotations

from typing import Any, NamedTuple

import cv2
import numpy as np

PINHOLE_MODELS = ("plumb_bob", "rational_polynomial", "")
FISHEYE_MODELS = ("equidistant", "fisheye")
# OpenCV's default of five iterations is degrees out in the corners of a wide lens.
UNTIL_SETTLED = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 100, 1e-3)
SETTLED_PX = 0.1
# OpenCV 5 merged this function into undistortPoints.
undistort_points = getattr(cv2, "undistortPointsIter", cv2.undistortPoints)


class Calibration(NamedTuple):
    model: str
    k: tuple[float, ...]
    d: tuple[float, ...]
    r: tuple[float, ...]
    p: tuple[float, ...]
    # The matrices are for the whole sensor; the image is a binned window on it (REP 104).
    origin: tuple[int, int]
    window: tuple[int, int]
    binning: tuple[int, int]

    @classmethod
    def of(cls, info: Any) -> Calibration:
        k, d, r, p = (tuple(np.asarray(values, float).tolist()) for values in (info.k, info.d, info.r, info.p))
        roi, binning = info.roi, (max(info.binning_x, 1), max(info.binning_y, 1))
        window = roi.width or info.width, roi.height or info.height
        return cls(info.distortion_model, k, d, r, p, (roi.x_offset, roi.y_offset), window, binning)


class Lens:
    """Raises ValueError for a calibration that cannot be used. A `rectified` image follows P and R, not K and D."""

    def __init__(self, calibration: Calibration, *, rectified: bool = False) -> None:
        model, k, d, r, p, self._origin, window, self._binning = calibration
        self._size = window[0] // self._binning[0], window[1] // self._binning[1]
        self._matrix, self._to_camera = np.reshape(k, (3, 3)), np.eye(3)
        if rectified and p[0]:
            model, d, self._matrix = "", (), np.reshape(p, (3, 4))[:, :3]
            self._to_camera = np.reshape(r, (3, 3)).T if any(r) else np.eye(3)
        elif rectified and any(d):
            raise ValueError("the image is rectified, but its calibration has no projection matrix P")
        if self._matrix[0, 0] == 0:
            raise ValueError("the camera is not calibrated")
        if not (np.isfinite([*self._matrix.flat, *d]).all() and self._matrix[0, 0] > 0 and self._matrix[1, 1] > 0):
            raise ValueError("the calibration must be finite, with positive focal lengths")
        if not np.allclose(self._to_camera @ self._to_camera.T, np.eye(3), atol=0.01):
            raise ValueError("the calibration's R is not a rotation")
        if model not in PINHOLE_MODELS + FISHEYE_MODELS and any(d):
            known = ", ".join(filter(None, PINHOLE_MODELS + FISHEYE_MODELS))
            raise ValueError(f"distortion model {model!r} is not one of {known}")
        self._is_fisheye = model in FISHEYE_MODELS
        most = 4 if self._is_fisheye else 14
        if any(d[most:]):
            raise ValueError(f"{model} takes {most} coefficients at most, not {len(d)}")
        self._distortion = np.pad(np.array(d, float), (0, most))[:most]

    def check_size(self, image_size: tuple[int, int]) -> None:
        if image_size != self._size and any(self._size):
            raise ValueError("the calibration is for {}x{} images, not {}x{}".format(*self._size, *image_size))

    def ray(self, pixel: tuple[float, float], image_size: tuple[int, int]) -> np.ndarray:
        """The unit vector through `pixel` in the optical frame: x right, y down, z ahead."""
        self.check_size(image_size)
        # Boxes count from the corner of the first pixel; calibrations count from its centre.
        on_sensor = np.multiply(pixel, self._binning) + self._origin - 0.5
        ray = self._to_camera @ (self._fisheye_ray(on_sensor) if self._is_fisheye else self._pinhole_ray(on_sensor))
        if not np.isfinite(ray).all():
            raise ValueError("the calibration gives no direction for the target's pixel")
        return ray / np.linalg.norm(ray)

    def _pinhole_ray(self, point: np.ndarray) -> np.ndarray:
        flat = undistort_points(
            point.reshape(1, 1, 2), self._matrix, self._distortion, R=None, P=None, criteria=UNTIL_SETTLED
        )
        # OpenCV does not say when it has failed, as it must past the radius where a polynomial turns back.
        ray, unmoved = np.append(flat, 1.0), np.zeros(3)
        projected = cv2.projectPoints(ray[None], unmoved, unmoved, self._matrix, self._distortion)[0]
        return ray if np.linalg.norm(projected.ravel() - point) < SETTLED_PX else ray * np.nan

    def _fisheye_ray(self, point: np.ndarray) -> np.ndarray:
        """Solved for the angle, because OpenCV answers with a point on a plane, which ends at 90 degrees."""
        x, y = np.linalg.solve(self._matrix[:2, :2], point - self._matrix[:2, 2])
        radius = np.hypot(x, y)
        k1, k2, k3, k4 = self._distortion
        roots = np.roots([k4, 0, k3, 0, k2, 0, k1, 0, 1, -radius])
        angle = min((root.real for root in roots if root.imag == 0 and 0 <= root.real <= np.pi), default=np.nan)
        across = np.sin(angle) / radius if radius else 0.0
        return np.array([x * across, y * across, np.cos(angle)])
