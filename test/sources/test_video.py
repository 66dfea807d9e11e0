import subprocess
import sys

import cv2
import numpy as np
import pytest

from pw_siamfc_ros.sources.video import open_video
from pw_siamfc_ros.sources.writer import VideoWriter


def grey(level, size=(48, 64)):
    return np.full((*size, 3), level, np.uint8)


def test_images_come_in_natural_order_in_any_letter_case(tmp_path):
    for level, name in enumerate(["f1.PNG", "F2.png", "f10.Bmp"]):
        cv2.imwrite(str(tmp_path / name), grey(level))
    (tmp_path / "._f1.png").write_bytes(b"macOS metadata")
    (tmp_path / "notes.txt").touch()
    video = open_video(tmp_path)
    assert (video.fps, video.frame_count, video.size) == (30, 3, (64, 48))
    assert [frame[0, 0, 0] for frame in video] == [0, 1, 2]


@pytest.mark.parametrize("name", ["clip.mp4", "clip.AVI", "12:30 é.mkv"])
def test_a_written_video_reads_back_also_when_the_size_changes(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with VideoWriter(name, 10) as writer:
        for frame in (grey(50), grey(120, (24, 32)), grey(200)):
            writer.write(frame)
    video = open_video(name)
    assert (video.fps, video.frame_count, open_video(name, fps=5).fps) == (10, 3, 5)
    assert [frame.mean() for frame in video] == pytest.approx([50, 120, 200], abs=6)


def test_bad_input_is_named(tmp_path):
    with pytest.raises(ValueError, match="holds no images"):
        open_video(tmp_path)
    with pytest.raises(FileNotFoundError, match="missing"):
        open_video(tmp_path / "missing.mp4")
    for name in ("text.mp4", "groundtruth.txt"):
        (tmp_path / name).write_text("1,2,3,4\n" * 200)
        with pytest.raises(ValueError, match="cannot be read as a video"):
            open_video(tmp_path / name)
    (tmp_path / "1.jpg").touch()
    with pytest.raises(ValueError, match=r"1\.jpg cannot be read"):
        list(open_video(tmp_path).frames())
    with pytest.raises(ValueError, match="fps must be above 0"):
        open_video(tmp_path, fps=0)
    with pytest.raises(ValueError, match="must end in"):
        VideoWriter(tmp_path / "clip.gif", 30)


def test_pyav_loads_only_for_a_video_file(tmp_path):
    cv2.imwrite(str(tmp_path / "0.png"), grey(0))
    lines = (
        "sys.modules['av'] = None",
        "from pw_siamfc_ros.sources.video import open_video",
        "open_video(sys.argv[1]).size",
    )
    subprocess.run([sys.executable, "-c", ";".join(["import sys", *lines]), tmp_path], check=True)
