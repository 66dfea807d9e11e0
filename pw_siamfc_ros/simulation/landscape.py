"""A seeded map of farmland with a ring road, seen from above."""

from __future__ import annotations

import cv2
import numpy as np

SIDE = 2048  # pixels, of about 8 cm each
FIELD_COLOURS = ((62, 122, 84), (74, 138, 112), (104, 164, 182), (78, 108, 132), (58, 104, 66), (96, 150, 146))
ROOF_COLOURS = ((70, 88, 168), (104, 100, 100), (186, 190, 194), (60, 76, 120))
SHADOW_OFFSET = np.array([7.0, 9.0])
UNIT_SQUARE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])


def road_point(angle: float | np.ndarray, offset: float = 0.0) -> np.ndarray:
    """The (x, y) of the road at `angle` around the map's centre, `offset` pixels outward of its centre line."""
    radius = 500 + 45 * np.sin(2 * angle) + 28 * np.cos(3 * angle) + offset
    return SIDE / 2 + np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=-1)


def rotation(angle: float) -> np.ndarray:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def fill_polygon(bgr: np.ndarray, corners: np.ndarray, colour: tuple[float, ...]) -> None:
    """With smooth edges, to a sixteenth of a pixel."""
    cv2.fillPoly(bgr, [np.round(corners * 16).astype(np.int32)], colour, cv2.LINE_AA, shift=4)


def paint_landscape(random: np.random.Generator) -> np.ndarray:
    land = np.zeros((SIDE, SIDE, 3), np.uint8)
    _paint_fields(land, random)
    _paint_road(land)
    for angle in np.arange(0, 2 * np.pi - 0.2, 0.42):
        _paint_house(land, road_point(angle, random.choice([-125, 125])), angle, random)
    for _ in range(70):
        angle, offset = (
            random.uniform(0, 2 * np.pi),
            random.choice([random.uniform(-430, -210), random.uniform(210, 600)]),
        )
        for centre in road_point(angle, offset) + random.normal(0, 28, (random.integers(1, 8), 2)):
            _paint_tree(land, centre, random)
    return cv2.multiply(land, _mottling(random), scale=1 / 128)


def _paint_fields(land: np.ndarray, random: np.random.Generator) -> None:
    steps = np.arange(-200, SIDE + 500, 330)
    posts = np.stack(np.meshgrid(steps, steps), axis=-1) + random.uniform(-70, 70, (len(steps), len(steps), 2))
    for row, column in np.ndindex(len(steps) - 1, len(steps) - 1):
        corners = posts[[row, row, row + 1, row + 1], [column, column + 1, column + 1, column]]
        a, b, c, d = np.roll(corners, random.integers(2), axis=0)
        colour = random.choice(FIELD_COLOURS) * random.uniform(0.9, 1.1)
        fill_polygon(land, corners, tuple(colour))
        furrows = [(a + (d - a) * share, b + (c - b) * share) for share in np.linspace(0, 1, random.integers(22, 50))]
        cv2.polylines(land, list(np.array(furrows, np.int32)), False, tuple(colour * 0.9), 2, cv2.LINE_AA)
        cv2.polylines(land, [corners.astype(np.int32)], True, (52, 92, 64), 6, cv2.LINE_AA)


def _paint_road(land: np.ndarray) -> None:
    angles = np.linspace(0, 2 * np.pi, 481)
    for half_width, colour in ((54, (112, 142, 146)), (44, (200, 204, 204)), (41.5, (92, 90, 90))):
        edges = np.concatenate([road_point(angles, half_width), road_point(angles[::-1], -half_width)])
        fill_polygon(land, edges, colour)
    dashes = road_point(angles[:-1]).reshape(-1, 10, 2)[:, [0, 4]]
    cv2.polylines(land, list(dashes.astype(np.int32, order="C")), False, (210, 214, 214), 2, cv2.LINE_AA)


def _paint_house(land: np.ndarray, centre: np.ndarray, angle: float, random: np.random.Generator) -> None:
    size, colour = random.uniform((55, 80), (75, 125)), random.choice(ROOF_COLOURS).astype(float)
    to_map = (rotation(angle) * size).T
    fill_polygon(land, centre + 1.45 * UNIT_SQUARE @ to_map, (132, 148, 154))
    fill_polygon(land, centre + UNIT_SQUARE @ to_map + SHADOW_OFFSET, (68, 72, 72))
    fill_polygon(land, centre + UNIT_SQUARE @ to_map, tuple(colour))
    fill_polygon(land, centre + (UNIT_SQUARE * (0.5, 1) + (0.25, 0)) @ to_map, tuple(colour * 0.78))


def _paint_tree(land: np.ndarray, centre: np.ndarray, random: np.random.Generator) -> None:
    radius, green = random.uniform(14, 28), np.array([40, 84, 48]) * random.uniform(0.85, 1.2)
    cv2.circle(land, (centre + SHADOW_OFFSET).astype(int).tolist(), int(radius), (36, 52, 38), -1, cv2.LINE_AA)
    for light in np.linspace(0.75, 1.3, 24):
        clump = centre + random.uniform(-0.6, 0.6, 2) * radius - (light - 1) * SHADOW_OFFSET
        cv2.circle(
            land, clump.astype(int).tolist(), int(radius * (0.9 - light / 2)), tuple(green * light), -1, cv2.LINE_AA
        )


def _mottling(random: np.random.Generator) -> np.ndarray:
    """Brightness that varies at every scale, around 128."""
    noise: np.ndarray = np.zeros((1, 1), np.float32)
    for side, strength in ((16, 6), (64, 4), (256, 3), (SIDE // 2, 5)):
        coarser = cv2.resize(noise, (side, side), interpolation=cv2.INTER_CUBIC)
        noise = coarser + strength * random.standard_normal((side, side), np.float32)
    return cv2.cvtColor(cv2.resize(cv2.convertScaleAbs(noise + 128), (SIDE, SIDE)), cv2.COLOR_GRAY2BGR)
