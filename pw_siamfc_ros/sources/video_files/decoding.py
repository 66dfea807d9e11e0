"""A video file's frames by number: the right pixels, or none."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import av
import numpy as np

from pw_siamfc_ros.sources.video_files.converter import Converter
from pw_siamfc_ros.sources.video_files.packets import decode, open_at
from pw_siamfc_ros.sources.video_files.timeline import Timeline, read_timeline


def read_frames(path: Path, start: int) -> Iterator[np.ndarray | None]:
    """One for each frame from `start`. None stands for a damaged frame, and for any that is built on one."""
    timeline, converter, wanted = read_timeline(path), Converter(), start
    count, landmark = len(timeline.times_s), timeline.landmark_before(start)
    threaded, may_step_back = True, landmark > 0
    while wanted < count and landmark < len(timeline.landmarks):
        with closing(_sound_frames(path, timeline, landmark, threaded)) as frames:
            first = next(frames, None)
            # With intra refresh, the picture is whole only some frames after a key frame.
            if may_step_back and (first is None or first[0] > wanted):
                landmark, may_step_back = landmark - 1, False
                continue
            may_step_back = False
            for number, frame in chain([first] if first else [], frames):
                if number >= wanted:
                    yield from repeat(None, number - wanted)
                    yield converter.to_array(frame)
                    wanted = number + 1
        # Threads cannot tell which packet was at fault, so the stretch is read once more without them.
        landmark = max(timeline.landmark_before(wanted), landmark if threaded else landmark + 1)
        threaded = not threaded
    yield from repeat(None, count - wanted)


def _sound_frames(
    path: Path, timeline: Timeline, landmark: int, threaded: bool
) -> Generator[tuple[int, Any], None, None]:
    """Numbered frames up to the first trouble. A frame is held until those decoded before it have proved sound."""
    numbers, first_number = timeline.numbers, timeline.first_numbers[landmark]
    owed: list[int] = []  # the places of the packets whose frames have yet to come
    held: deque[Any] = deque()
    bad, started = len(numbers), False  # the first place that cannot be trusted
    with open_at(path, timeline.landmarks[landmark]) as (decoder, packets):
        is_h264 = decoder.name == "h264"
        decoder.thread_type, decoder.thread_count = "AUTO", 0 if threaded else 1
        # Other decoders conceal damage without a word. H.264's flags it, surely only without threads; and told to
        # fail, it does so on harmless flaws too.
        decoder.options = {"err_detect": "explode"} if threaded or not is_h264 else {}
        for place, packet in chain(packets, [(len(numbers), None)]):
            if place >= bad or timeline.broken[place]:
                bad, packet = min(bad, place), None
            elif numbers[place] >= first_number:
                owed.append(place)
            try:
                frames = decode(decoder, place, packet)
            except av.FFmpegError:
                if threaded:
                    return
                # An open group's leading frames need the group before it, and nothing needs them.
                frames, bad = [], bad if 0 <= numbers[place - (packet is None)] < first_number else min(bad, place)
            for frame in (frame for frame in frames if frame.pts in owed):
                passed_over = [other for other in owed if numbers[other] < numbers[frame.pts]]
                owed = [other for other in owed if numbers[other] > numbers[frame.pts]]
                if started or not is_h264:
                    bad = min([bad, *passed_over])
                bad, started = min(bad, frame.pts) if frame.is_corrupt else bad, True
                held.append(frame)
            while held and (packet is None or not owed or held[0].pts < owed[0]):
                if (frame := held.popleft()).pts < min([bad, *owed[:1]]):
                    yield int(numbers[frame.pts]), frame
            if packet is None:
                return
