import cv2
import numpy as np
import pytest

from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.sources.video import open_video


@pytest.fixture
def numbered_sequence(tmp_path):
    """Makes sequences at 10 fps whose frames are as bright as their number."""

    def make(name, numbers, absent=(), side=8):
        (tmp_path / name).mkdir()
        for number in numbers:
            cv2.imwrite(str(tmp_path / name / f"{number}.png"), np.full((side, side, 3), number, np.uint8))
        boxes = np.array([[number, 0, 4, 4] for number in numbers], float)
        boxes[list(absent)] = np.nan
        return Sequence(name, open_video(tmp_path / name, fps=10), boxes)

    return make


@pytest.fixture
def views_of():
    """All that a forward trial shows."""

    def play(trial):
        script = trial.script()
        return [view for frame in trial.sequence.numbered(trial.span.start, trial.span.stop) for view in script(frame)]

    return play
