"""An endless camera for measurements: frames made beforehand, so that sending one costs little."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import cycle
from typing import TypeVar

from sensor_msgs.msg import Image
from std_msgs.msg import Header

from pw_siamfc_ros.node.player_node import to_image
from pw_siamfc_ros.simulation.mosaic import Mosaic
from pw_siamfc_ros.simulation.scene import Scene
from pw_siamfc_ros.tracking import Box

T = TypeVar("T")


def endless_film(width: int, height: int, frame_count: int = 90) -> Iterator[tuple[Image, Box]]:
    """The synthetic scene, forth and back, with the true box. The caller sets the header."""
    scene = Scene(width, height, frame_count, seed=2)
    return _forth_and_back([(to_image(picture, Header()), scene.box(index)) for index, picture in enumerate(scene)])


def crowded_film(width: int, height: int, frame_count: int = 60) -> Iterator[tuple[Image, list[Box]]]:
    """The same with sixteen cars."""
    mosaic = Mosaic(width, height, frame_count)
    return _forth_and_back([(to_image(mosaic.frame(at), Header()), mosaic.boxes(at)) for at in range(frame_count)])


def _forth_and_back(items: list[T]) -> Iterator[T]:
    return cycle(items + items[-2:0:-1])
