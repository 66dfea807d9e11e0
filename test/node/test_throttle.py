from pw_siamfc_ros.node.throttle import MOST_KINDS, PERIOD_S, Throttle


def test_each_kind_of_warning_passes_once_a_period():
    passed, now_s = [], 0.0
    warn = Throttle(passed.append, lambda: now_s)
    for text in ("has 3 bytes", "has 40 bytes", "step is 0"):
        warn(text)
    now_s += PERIOD_S
    warn("has 5 bytes")
    assert passed == ["has 3 bytes", "step is 0", "has 5 bytes"]


def test_ever_new_texts_are_no_flood_either():
    passed = []
    warn = Throttle(passed.append, lambda: 0.0)
    for length in range(100):
        warn("x" * length)
    assert len(passed) == MOST_KINDS
