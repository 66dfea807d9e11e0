import json

import pytest

from pw_siamfc_ros.cli.main import main


def test_reports_every_case_with_its_ratio(tmp_path, capsys):
    options = ["--models", "default", "--peers", "kcf", "--frames", "5", "--rounds", "1", "-o", str(tmp_path)]
    assert main(["benchmark", *options]) == 0
    report = json.loads((tmp_path / "benchmark.json").read_text())
    ours = next(timing for name, timing in report["updates"].items() if name.startswith("default on onnxruntime"))
    assert ours["over_peers"]["kcf"] == pytest.approx(ours["median_ms"] / report["updates"]["kcf"]["median_ms"])
    expected = ["99th percentile", "4K", "600 px", "8 targets", "tap", "snaps", "track, 25", "evaluate, 25", "--help"]
    assert all(words in case["what"] for words, case in zip(expected, report["cases"], strict=True))
    assert report["machine"] in capsys.readouterr().out


def test_a_video_needs_its_box(capsys):
    assert main(["benchmark", "clip.mp4"]) == 1
    assert "--box" in capsys.readouterr().err
