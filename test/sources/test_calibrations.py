import pytest

from image_messages import camera_info, stamped
from pw_siamfc_ros.sources.calibrations import CalibrationHistory, info_topic_beside, is_rectified_topic


def history(*stamps_and_focals):
    history = CalibrationHistory()
    for stamp_ns, focal in stamps_and_focals:
        history.add(stamped(camera_info(k=[focal] * 9), stamp_ns), arrival_s=0)
    return history


@pytest.mark.parametrize(("stamp_ns", "focal"), [(10, 1), (20, 2), (29, 2), (99, 3), (0, 3)])
def test_a_frame_gets_the_calibration_of_its_stamp_or_the_latest_before(stamp_ns, focal):
    assert history((20, 2), (10, 1), (30, 3)).at(stamp_ns, now_s=0).k[0] == focal


def test_of_two_with_one_stamp_the_later_holds():
    assert history((0, 1), (0, 2)).at(5, now_s=0).k[0] == 2


def test_a_later_calibration_serves_only_once_it_has_held_still():
    with pytest.raises(ValueError, match="stamped later"):
        history((10, 1)).at(5, now_s=0.1)
    assert history((10, 1)).at(5, now_s=2).k[0] == 1


@pytest.mark.parametrize("topic", ["/uav/front/image_raw", "/uav/front/image_raw/compressed"])
def test_the_calibration_is_beside_the_image(topic):
    assert info_topic_beside(topic) == "/uav/front/camera_info"


def test_rectified_topics_are_known_by_their_names():
    for topic in ("/image_rect", "/a/image_rect_color/compressed", "/infra1/image_rect_raw", "/zed/rect/image"):
        assert is_rectified_topic(topic)
    for topic in ("/image", "/rect/image_raw", "/direct/image", "/rectangle/image_color", "/rect/left/image"):
        assert not is_rectified_topic(topic)
