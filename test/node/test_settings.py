from dataclasses import asdict

import pytest
import yaml

from pw_siamfc_ros.node.settings import NodeSettings
from pw_siamfc_ros.tracking import Settings
from rig.parameter_files import ROOT, parameter_files


@pytest.mark.parametrize("path", parameter_files(), ids=lambda path: path.name)
def test_the_files_match_the_declarations(path):
    assert path.read_text() == parameter_files()[path], "run scripts/update_config"


def test_the_shipped_file_holds_every_default():
    shipped = yaml.safe_load((ROOT / "config/tracker.yaml").read_text())["/**"]["ros__parameters"]
    assert shipped == asdict(Settings()) | asdict(NodeSettings())
