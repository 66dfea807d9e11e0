"""The README's animation: the default tracker on the made-up scene, while a cloud passes under the camera."""

from __future__ import annotations

from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pw_siamfc_ros.imaging.drawing import STATE_COLOURS, annotate
from pw_siamfc_ros.imaging.frame import ArrayFrame
from pw_siamfc_ros.simulation.scene import Scene
from pw_siamfc_ros.tracking import State, Tracker

OUTPUT = Path(__file__).resolve().parents[2] / "docs" / "tracking.webp"
WIDTH, HEIGHT, FRAMES, FPS, SHOWN_EVERY = 640, 320, 240, 30, 2
CLOUD_OVERHEAD_S, CLOUD_PX_PER_S = 3.9, 220
CAPTIONS = {
    State.TRACKING: "Seen: the controller gets a box",
    State.COASTING: "Unseen: the controller gets no box",
    State.LOST: "Unseen: searching the whole frame",
}


def paint_cloud() -> tuple[np.ndarray, np.ndarray]:
    """Its opacity and its colours, two pictures wide."""
    random, size = np.random.default_rng(3), (2 * WIDTH, HEIGHT)
    billows = np.zeros(size[::-1])
    for rows in (3, 6, 12, 24, 48):
        billows += cv2.resize(random.standard_normal((rows, 4 * rows)), size, interpolation=cv2.INTER_CUBIC) / rows
    y, x = np.mgrid[:HEIGHT, : 2 * WIDTH]
    depth = 1 - np.hypot((x - WIDTH) / 290, (y - 0.45 * HEIGHT) / 170) + 0.3 * billows
    light = 236 + 60 * (np.roll(billows, (-6, -5), (0, 1)) - billows) - 14 * depth.clip(0, 1)
    opacity = (depth / 0.4).clip(0, 1)
    return (opacity**2 * (3 - 2 * opacity))[..., None], (light[..., None] + (8, 2, -2)).clip(0, 255)


def under_cloud(bgr: np.ndarray, cloud: tuple[np.ndarray, np.ndarray], time_s: float) -> np.ndarray:
    left = WIDTH / 2 + CLOUD_PX_PER_S * (time_s - CLOUD_OVERHEAD_S)
    shift = np.array([[1, 0, -left], [0, 1, 0]])
    opacity, colours = (cv2.warpAffine(layer, shift, (WIDTH, HEIGHT)).reshape(HEIGHT, WIDTH, -1) for layer in cloud)
    return (bgr + opacity * (colours - bgr)).astype(np.uint8)


def with_caption(bgr: np.ndarray, states: list[State]) -> Image.Image:
    """Under the picture: the state, what it means, and the states so far."""
    page = Image.new("RGB", (WIDTH, HEIGHT + 48), (22, 27, 34))
    page.paste(Image.fromarray(bgr[..., ::-1]))
    pen, state, middle = ImageDraw.Draw(page), states[-1], HEIGHT + 28
    for index, earlier in enumerate(states):
        left, right = (WIDTH * edge / FRAMES for edge in (index, index + 1))
        pen.rectangle((left, HEIGHT, right, HEIGHT + 5), STATE_COLOURS[earlier.name][::-1])
    pen.text((16, middle), state.name, STATE_COLOURS[state.name][::-1], ImageFont.load_default(22), "lm")
    pen.text((150, middle), CAPTIONS[state], (230, 237, 243), ImageFont.load_default(18), "lm")
    pen.text((WIDTH - 16, middle), "made-up scene", (145, 152, 161), ImageFont.load_default(14), "rm")
    return page


def main() -> None:
    scene, cloud, tracker = Scene(WIDTH, HEIGHT, FRAMES, fps=FPS, seed=2, vehicle_px=46), paint_cloud(), Tracker()
    pages, states = [], []
    for index, clear in enumerate(scene):
        bgr = under_cloud(clear, cloud, index / FPS)
        result = tracker.update(bgr, index / FPS) if index else tracker.init(bgr, scene.box(0))
        states.append(result.state)
        if index % SHOWN_EVERY == 0:
            pages.append(with_caption(annotate(ArrayFrame(bgr), {1: result}), states))
    page_ms = round(1000 * SHOWN_EVERY / FPS)
    pages[0].save(OUTPUT, save_all=True, append_images=pages[1:], duration=page_ms, quality=70, method=6)


if __name__ == "__main__":
    main()
