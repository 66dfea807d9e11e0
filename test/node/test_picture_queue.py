from types import SimpleNamespace

from image_messages import stamped
from pw_siamfc_ros.node.picture_queue import PictureQueue


def shown(pictures, statuses, now_s=0):
    queue = PictureQueue()
    for stamp in pictures:
        queue.add_picture(stamped(SimpleNamespace(), stamp), now_s=0)
    for stamp in statuses:
        queue.add_status(stamped(SimpleNamespace(), stamp))
    return [each and each.header.stamp.nanosec for each in queue.to_show(now_s)]


def test_a_late_picture_gets_its_own_status():
    assert shown([1, 2], range(1, 90)) == [2, 2]


def test_a_picture_waits_a_moment_for_its_status_and_never_takes_another():
    assert shown([1, 2, 3], [1, 2]) == [2, 2]
    assert shown([1, 2, 3], [1, 2], now_s=1) == [3, None]
    assert shown([], [1]) == [None, None]
