import cv2
import numpy as np
import pytest

from pw_siamfc_ros.sources.images import read_image
from pw_siamfc_ros.sources.video import open_video
from videos import picture


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("channels", [0, slice(None)])
def test_a_narrow_range_of_16_bits_is_spread(tmp_path, suffix, channels):
    cv2.imwrite(str(tmp_path / f"0{suffix}"), 7000 + 2 * picture(0)[32:, :, channels].astype(np.uint16))
    bgr = read_image(tmp_path / f"0{suffix}")
    assert (bgr.dtype, bgr.shape, np.ptp(bgr) > 190) == (np.uint8, (64, 128, 3), True)
    assert np.array_equal(next(open_video(tmp_path).frames()), bgr)


def test_unreadable_images_are_skipped_and_keep_their_numbers(tmp_path, capsys):
    jpeg = cv2.imencode(".jpg", picture(0))[1].tobytes()
    for number, data in enumerate([b"", jpeg, jpeg[:-500], jpeg + b"a trailer", b"text", jpeg]):
        (tmp_path / f"{number}.jpg").write_bytes(data)
    (tmp_path / "6.jpg").symlink_to("nowhere")
    video = open_video(tmp_path, fps=10)
    assert [video_frame[:2] for video_frame in video.numbered()] == [(1, 0.1), (3, 0.3), (5, 0.5)]
    assert [
        f"{number}.jpg" in line for number, line in zip((0, 2, 4, 6), capsys.readouterr().err.splitlines(), strict=True)
    ] == [True] * 4
    assert video.size == (128, 96)
    with pytest.raises(ValueError, match=r"2\.jpg is cut short"):
        next(video.frames(2))
