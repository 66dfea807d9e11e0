"""The picker in a real window, worked with a real pointer, against the real node."""

import pytest

pytest.importorskip("rclpy")

import shutil
import subprocess

import numpy as np
from pw_siamfc_ros.msg import TrackerStatus

from pw_siamfc_ros.imaging.drawing import STATE_COLOURS
from pw_siamfc_ros.node.target_topics import read_box
from pw_siamfc_ros.tracking import Box
from rig.programs import Program, command
from rig.station import DEADLINE_S
from ros_images import follows
from tabletop import badge, land, picture, stripes

SCREEN = (600, 800, 4)

if not (shutil.which("Xvfb") and shutil.which("xdotool")):
    pytest.skip("Xvfb and xdotool are not installed", allow_module_level=True)


@pytest.fixture
def screen(station, tmp_path, monkeypatch):
    """Gives the screen's pixels. With no window manager, a window opens at the top left."""
    with Program(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-fbdir", tmp_path]
    ) as x:
        number = station.wait_for(lambda: next(filter(str.isdigit, x.log.splitlines()), None), "Xvfb")
        monkeypatch.setenv("DISPLAY", f":{number}")
        yield lambda: np.fromfile(tmp_path / "Xvfb_screen0", np.uint8)[-np.prod(SCREEN) :].reshape(SCREEN)[..., :3]


def pointer(*words):
    subprocess.run(["xdotool", *map(str, words)], check=True)


def test_a_box_dragged_on_a_held_frame_starts_the_track(station, node, screen, easy_scene):
    def has_colour(colour):
        return (screen() == colour).all(axis=2).sum() > 40

    def has_met_the_tracker():
        pointer("mousemove", 5, 5, "click", 3, "mousemove", 790, 590)  # off the picture, or the screen shows it
        return "there was no track" in picker.log

    first, (x, y, width, height) = easy_scene.frame(0), map(round, easy_scene.box(0))
    with Program(command("picker", node.namespace)) as picker:
        station.repeat_until(first, has_met_the_tracker, "the picker to find the tracker")
        station.repeat_until(first, lambda: np.array_equal(screen()[:240, :320], first), "the camera on the screen")
        pointer("mousemove", x + width, y + height, "mousedown", 1, "mousemove", x, y)
        station.wait_for(lambda: has_colour((255, 255, 0)), "the dragged outline")
        # The car leaves the box while the button is down.
        for index in range(1, 40):
            station.show(easy_scene.frame(index))
        pointer("mouseup", 1)
        station.repeat_until(easy_scene.frame(39), lambda: "track 1" in picker.log, "the picker's report")
        assert follows(station, easy_scene, 40)

        last = easy_scene.frame(40)
        station.repeat_until(last, lambda: has_colour(STATE_COLOURS["TRACKING"]), "the track on the screen")
        pointer("mousemove", 310, 5, "click", 3)
        station.repeat_until(last, lambda: station.statuses[-1].state == TrackerStatus.IDLE, "the track to stop")
        assert picker.stop() == 0


def test_clicks_add_select_and_drop_and_shift_keeps_a_box_as_drawn(station, node, screen):
    def act(answer, *words):
        count = picker.log.count(answer)
        pointer(*words, "mousemove", 790, 590)
        station.repeat_until(image, lambda: picker.log.count(answer) > count, answer)

    def tracks_on_show(count):
        def has_them():
            green = (screen() == STATE_COLOURS["TRACKING"]).all(axis=2)
            return sum([green[:120].any(), green[120:].any()]) == count

        station.repeat_until(image, has_them, "the tracks on the screen")
        return station.show(image)

    image = picture((badge(), 40, 40), (stripes(), 240, 170), ground=land())
    with Program(command("picker", node.namespace)) as picker:
        station.repeat_until(image, lambda: np.array_equal(screen()[:240, :320], image), "the camera on the screen")
        station.repeat_until(image, lambda: pointer("mousemove", 5, 5, "click", 3) or "no track" in picker.log)
        station.repeat_until(image, lambda: pointer("mousemove", 56, 68, "click", 1) or "tracking" in picker.log)
        station.spin(0.3)
        first = tracks_on_show(1)
        assert read_box(first).overlap(Box(40, 40, 32, 32)) > 0.5
        drag = "mousemove", 226, 156, "mousedown", 1, "mousemove", 286, 216, "mouseup", 1
        act("is tracking", "keydown", "ctrl", *drag, "keyup", "ctrl")
        assert tracks_on_show(2).track_id == first.track_id
        act("is the primary", "mousemove", 256, 186, "click", 1)
        assert read_box(station.show(image)).overlap(Box(240, 170, 32, 32)) > 0.6
        act(f"track {first.track_id} has ended", "mousemove", 56, 56, "click", 3)
        act("is tracking", "keydown", "shift", *drag, "keyup", "shift")
        assert read_box(tracks_on_show(1)) == pytest.approx((226, 156, 60, 60), abs=0.01)


def test_without_a_display_the_picker_says_so(ros):
    with Program(command("picker", "nowhere"), {"DISPLAY": ""}) as picker:
        assert picker.process.wait(DEADLINE_S) == 1
        assert picker.log.startswith("picker cannot start: no window can be opened")
