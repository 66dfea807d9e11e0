import os
from contextlib import ExitStack
from importlib.util import find_spec
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import missing_extras
from pw_siamfc_ros.simulation.scene import Scene
from training_data import write_pack

# The same examples on every run, and no verdict that depends on the machine's speed.
settings.register_profile(
    "repeatable", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")

AERIAL = Path(__file__).resolve().parents[2] / "shared" / "aerial"
NAMESPACES = (f"uav{os.getpid()}_{number}" for number in count())  # two test runs may draw the same domain
START_STAMPS_NS = count(10**12, 10**12)


def pytest_configure(config):
    config.pluginmanager.register(missing_extras)
    if find_spec("rclpy"):
        from rig.isolation import isolate

        isolate()  # for every test, since a program that one starts may join ROS without the `ros` fixture


@pytest.fixture(scope="session")
def aerial():
    """A folder of real UAV sequences, which may not be distributed with the project."""
    if not AERIAL.is_dir():
        pytest.skip(f"no real UAV sequences in {AERIAL}")
    return AERIAL


@pytest.fixture(scope="session")
def small_scene():
    return Scene(320, 240, 90, vehicle_px=36)


@pytest.fixture(scope="session")
def easy_scene():
    """A stretch of road with no sharp turn, for tests of what lies around the tracker."""
    return Scene(320, 240, 90, vehicle_px=36, seed=2)


@pytest.fixture(scope="session")
def packs(tmp_path_factory):
    """A folder of training tiles, cut from synthetic scenes."""
    folder = tmp_path_factory.mktemp("packs")
    for seed in range(3):
        write_pack(folder / f"{seed}.zip", seed)
    return folder


@pytest.fixture(scope="session")
def ros():
    pytest.importorskip("rclpy")
    from rig.station import private_ros

    with private_ros():
        yield


@pytest.fixture
def new_station(ros):
    """Makes stations, each in a namespace of its own unless it is given one."""
    from rig.station import Station

    with ExitStack() as stack:

        def create(namespace=None):
            station = Station(namespace or next(NAMESPACES))
            stack.callback(station.destroy_node)
            return station

        yield create


@pytest.fixture(scope="module")
def node(ros):
    """The installed tracker node with the shipped parameters, shared by a module's tests."""
    from rig.programs import start_tracker

    namespace = next(NAMESPACES)
    with start_tracker(namespace) as program:
        program.namespace = namespace
        yield program
        assert program.stop() == 0, program.log


@pytest.fixture
def station(node, new_station, easy_scene):
    """Connected to `node`, which has just seen the scene's first frame and has no track."""
    station = new_station(node.namespace)
    station.stamp_ns = next(START_STAMPS_NS)
    station.open_camera()
    station.stop_tracking()
    station.connect(easy_scene.frame(0))
    return station


@pytest.fixture
def tracking(station, easy_scene):
    """`station`, with the scene's car as the target; `track_id` is that track's."""
    station.track_id = station.init_target(easy_scene.box(0)).track_id
    return station
