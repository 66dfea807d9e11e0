import av
import cv2
import numpy as np
import pytest

from pw_siamfc_ros.sources.video import open_video
from videos import TWO_RATES_S, encode, number_of, overwrite, packet_spans, picture, spoil_packet

EVEN_S = [index / 10 for index in range(40)]


def numbers_shown(video, start=0):
    return [None if isinstance(pixels, ValueError) else number_of(pixels) for pixels in video.read(start)]


@pytest.mark.parametrize(
    ("name", "times_s", "how"),
    [
        *((name, TWO_RATES_S, {}) for name in ("a.mp4", "a.mkv", "a.ts", "a.avi")),
        *((name, EVEN_S, {"tuning": "open-gop=1"}) for name in ("a.mp4", "a.ts", "a.avi", "a.h264")),
        *((name, TWO_RATES_S, {"start_s": 77}) for name in ("a.mp4", "a.mkv", "a.ts")),
        ("a.mp4", EVEN_S, {"tuning": "intra-refresh=1:bframes=0"}),
        ("a.ts", EVEN_S, {"tuning": "interlaced=1"}),
        ("a.mp4", TWO_RATES_S, {"codec": "libx265"}),
        ("a.avi", EVEN_S, {"codec": "mpeg4"}),
    ],
)
def test_every_frame_has_its_time_and_is_found_by_its_number(tmp_path, name, times_s, how):
    video = open_video(encode(tmp_path / name, times_s, **how))
    frames = list(video.frames())
    assert [number_of(frame) for frame in frames] == list(range(40))
    assert (video.frame_count, video.size) == (40, (128, 96))
    if (name, times_s) != ("a.avi", TWO_RATES_S):  # an AVI holds only the times of decoding
        assert [video_frame.time_s for video_frame in video.numbered()] == pytest.approx(times_s)
    for number, frame in enumerate(frames):
        assert np.array_equal(next(video.frames(number)), frame)


def test_a_given_rate_replaces_the_files_times(tmp_path):
    assert open_video(encode(tmp_path / "a.mp4"), fps=20).times_s[[1, 39]].tolist() == [0.05, 1.95]


def test_frames_that_an_edit_list_hides_are_not_counted(tmp_path):
    video = open_video(encode(tmp_path / "a.mp4", EVEN_S, start_s=-0.4))
    assert numbers_shown(video) == list(range(4, 40))
    assert (video.times_s[1], numbers_shown(video, 3)[0]) == (pytest.approx(0.1), 7)


def test_a_stream_that_was_joined_midway_counts_from_its_first_key_frame(tmp_path):
    path = encode(tmp_path / "a.ts", EVEN_S)
    path.write_bytes(path.read_bytes()[packet_spans(path)[4][0] :])
    assert numbers_shown(open_video(path)) == list(range(10, 40))


def test_time_runs_on_where_recordings_were_joined(tmp_path):
    path = encode(tmp_path / "a.ts", EVEN_S)
    path.write_bytes(2 * path.read_bytes())
    video = open_video(path)
    assert video.times_s == pytest.approx(np.arange(80) / 10)
    assert numbers_shown(video, 55) == list(range(15, 40))


@pytest.mark.parametrize(("degrees", "turns"), [(90, 1), (180, 2), (-90, 3)])
def test_a_rotated_video_comes_upright(tmp_path, degrees, turns):
    plain, turned = (
        open_video(encode(tmp_path / f"{angle}.mp4", EVEN_S[:3], rotation=angle)) for angle in (0, degrees)
    )
    assert np.array_equal(next(turned.frames(2)), np.rot90(next(plain.frames(2)), turns))
    assert turned.size == plain.size[:: -1 if turns % 2 else 1]


def test_a_blank_matrix_is_no_rotation(tmp_path):
    path = encode(tmp_path / "a.mp4", EVEN_S[:3])
    overwrite(path, path.read_bytes().rindex(b"tkhd") + 44, bytes(20))
    assert numbers_shown(open_video(path)) == [0, 1, 2]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi", "a.ts"])
@pytest.mark.parametrize("place", [10, 13, 14])
@pytest.mark.parametrize("into", [0, 0.5])
def test_damage_costs_frames_but_never_gives_a_wrong_one(tmp_path, name, place, into):
    path = encode(tmp_path / name, EVEN_S)
    sound, (offset, size) = list(open_video(path).frames()), packet_spans(path)[place]
    video = open_video(overwrite(path, offset + int(into * size), bytes(400)))
    numbered = list(video.numbered())
    assert {*range(7), *range(20, 40)} <= {video_frame.number for video_frame in numbered} < set(range(40))
    for video_frame in numbered:
        assert np.array_equal(video_frame.bgr, sound[video_frame.number])
        assert video_frame.time_s == pytest.approx(video_frame.number / 10)


@pytest.mark.parametrize("codec", ["libx264", "libx265"])
def test_frames_built_on_a_damaged_one_are_skipped_or_refused(tmp_path, capsys, codec):
    video = open_video(spoil_packet(encode(tmp_path / "a.mp4", codec=codec, tuning="bframes=0"), 14))
    expected = [*range(14), *[None] * 6, *range(20, 40)]
    assert all(numbers_shown(video, start) == expected[start:] for start in (0, 13, 14, 17, 20))
    assert len(list(video)) == 34
    assert [f"frames 14 to 19: {video.path}" in line for line in capsys.readouterr().err.splitlines()] == [True]
    with pytest.raises(ValueError, match=r"a\.mp4 cannot be decoded at frame 17"):
        next(video.frames(17))


def test_noise_that_the_decoder_conceals_is_damage(tmp_path):
    path = encode(tmp_path / "a.mp4")
    offset, size = packet_spans(path)[10]
    overwrite(path, offset + size // 4, np.random.default_rng(0).bytes(size // 2))
    assert numbers_shown(open_video(path)) == [*range(10), *[None] * 10, *range(20, 40)]


@pytest.mark.parametrize(("name", "muxing"), [("a.mp4", {"movflags": "faststart"}), ("a.mkv", {}), ("a.avi", {})])
def test_a_file_cut_short_keeps_its_count(tmp_path, name, muxing):
    path = encode(tmp_path / name, EVEN_S, **muxing)
    path.write_bytes(path.read_bytes()[: packet_spans(path)[25][0] + 9])
    shown = numbers_shown(open_video(path))
    assert (shown[:20], shown[28:]) == (list(range(20)), [None] * 12)
    assert all(one in (None, number) for number, one in enumerate(shown))


def test_a_thermal_video_keeps_its_contrast(tmp_path):
    with av.open(str(tmp_path / "a.mkv"), "w") as container:
        stream = container.add_stream("ffv1", 10, width=128, height=96, pix_fmt="gray16le")
        frame = av.VideoFrame.from_ndarray(7000 + picture(0)[..., 0].astype(np.uint16), format="gray16le")
        container.mux([*stream.encode(frame), *stream.encode(None)])
    assert np.ptp(next(open_video(tmp_path / "a.mkv").frames())) > 190


@pytest.mark.parametrize("name", ["list.mp4", "list.m3u8", "list.txt"])
@pytest.mark.parametrize(
    "text",
    ["ffconcat version 1.0\nfile a.ts\n", "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\na.ts\n#EXT-X-ENDLIST\n"],
)
def test_a_playlist_is_not_followed(tmp_path, name, text):
    encode(tmp_path / "a.ts", EVEN_S[:3])
    (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match="cannot be read as a video"):
        open_video(tmp_path / name)


def test_pixels_are_those_of_opencv(aerial):
    path = aerial / "uavdt_S0601" / "video.mp4"
    _, expected = cv2.VideoCapture(str(path)).read()
    assert np.abs(next(open_video(path).frames()).astype(int) - expected).max() <= 3


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
@pytest.mark.parametrize("place", [3, 18, 24, 33])  # what Matroska loses across a change of rate cannot be counted
def test_damage_at_a_variable_rate_renumbers_nothing(tmp_path, name, place):
    path = encode(tmp_path / name, [*TWO_RATES_S, *(12 + index / 2 for index in range(2))])
    shown = numbers_shown(open_video(spoil_packet(path, place)))
    assert len(shown) == 42
    assert all(one in (None, number) for number, one in enumerate(shown))


def test_damage_beside_a_pause_invents_no_frames_where_the_header_lists_them(tmp_path):
    path = encode(tmp_path / "a.mp4", [time_s + (time_s > 1.5) for time_s in EVEN_S])
    assert numbers_shown(open_video(spoil_packet(path, 14)))[20:] == list(range(20, 40))
