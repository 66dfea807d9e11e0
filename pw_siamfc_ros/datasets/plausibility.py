"""Notices boxes that were written in another convention, or for other frames."""

from __future__ import annotations

import numpy as np

_SLACK_PX = 8  # labels cross the border by this much through rounding and loose drawing
_FAR_OFF_SHARE = 0.25
_MIN_TRAVEL_PX = 5


def doubt_about(boxes: np.ndarray, frame_size: tuple[int, int] | None, *, named: bool) -> str | None:
    """The likely fault of (n, 4) boxes, if they show one. `named` says that a header vouches for their convention."""
    boxes = boxes[np.isfinite(boxes).all(axis=1) & (boxes[:, 2:] > 0).all(axis=1)]
    if len(boxes) and np.abs(boxes).max() <= 1 and (boxes % 1).any():
        return "every value is at most 1, as in fractions of the frame: boxes must be in pixels"
    if not (len(boxes) and frame_size):
        return None
    frames = f"the {frame_size[0]}x{frame_size[1]} frames"
    if not named and _look_like_corners(boxes, np.array(frame_size)):
        return (
            f"on {frames}, the boxes look like corners, not x,y,width,height: "
            "add the first line x1,y1,x2,y2 if they are, or x,y,width,height if not"
        )
    if (boxes[:, :2] > np.add(frame_size, _SLACK_PX)).any(axis=1).mean() > 0.5:
        return f"most boxes lie outside {frames}: were they drawn on larger ones?"
    return None


def _look_like_corners(boxes: np.ndarray, frame_size: np.ndarray) -> bool:
    """Every row must be possible as corners, which a real target seldom is for a whole sequence."""
    starts, seconds = boxes[:, :2], boxes[:, 2:]
    if (seconds < starts).any() or (seconds > frame_size + _SLACK_PX).any(axis=1).mean() > 0.5:
        return False
    beyond = starts + seconds - frame_size
    run_far_off = (beyond > np.maximum(_FAR_OFF_SHARE * seconds, _SLACK_PX)).any()
    # Corners of a small box far from the origin make a huge one, which may cross the border by only a little.
    mostly_off = (beyond > _SLACK_PX).any(axis=1).mean() > 0.5 and ((seconds - starts) < seconds / 2).all()
    # A far corner moves with the near one, while a size does not care where its box is.
    travel = seconds.std(axis=0).sum()
    move_together = travel > _MIN_TRAVEL_PX and (seconds - starts).std(axis=0).sum() < travel / 2
    return bool(run_far_off or mostly_off or move_together)
