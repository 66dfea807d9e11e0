import av
import numpy as np
import pytest

from full_disk import room_for
from pw_siamfc_ros.sources.video import open_video
from pw_siamfc_ros.sources.writer import VideoWriter
from videos import TWO_RATES_S, number_of, picture


def write(path, count=40, then=None):
    with VideoWriter(path, 10) as writer:
        for number in range(count):
            writer.write(picture(number)[:95, :127], 100 + TWO_RATES_S[number])
        if then:
            raise then


@pytest.mark.parametrize("name", ["a.mp4", "a.mov", "a.mkv", "a.avi"])
def test_it_is_h264_with_the_frames_own_times_also_at_an_odd_size(tmp_path, name):
    write(tmp_path / name)
    with av.open(str(tmp_path / name)) as container:
        decoder = container.streams.video[0].codec_context
        assert (decoder.name, decoder.pix_fmt, decoder.width, decoder.height) == ("h264", "yuv420p", 128, 96)
    video = open_video(tmp_path / name)
    assert [number_of(frame) for frame in video] == list(range(40))
    assert video.times_s == pytest.approx(TWO_RATES_S)


def test_colours_survive_at_a_size_that_players_take_for_hd(tmp_path):
    with VideoWriter(tmp_path / "a.mp4", 30) as writer:
        writer.write(np.full((720, 1280, 3), (40, 200, 90), np.uint8))
    assert next(open_video(tmp_path / "a.mp4").frames())[9, 9].tolist() == pytest.approx([40, 200, 90], abs=3)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi"])
@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_a_full_disk_is_named_and_leaves_the_old_video(tmp_path, name, share):
    write(path := tmp_path / name)
    before = path.read_bytes()
    with pytest.raises(OSError, match=f"cannot write {path}: File too large"), room_for(int(share * (len(before) - 1))):
        write(path)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


def test_ctrl_c_keeps_the_frames_so_far_and_an_error_the_old_video(tmp_path):
    for count, ending in ((7, KeyboardInterrupt), (3, ValueError)):
        with pytest.raises(ending):
            write(tmp_path / "a.mp4", count, ending)
        assert len(list(open_video(tmp_path / "a.mp4").frames())) == 7
    assert len(list(tmp_path.iterdir())) == 1
