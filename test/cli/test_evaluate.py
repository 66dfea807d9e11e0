import csv
import json
import os
import shutil

import cv2
import numpy as np
import pytest

from pw_siamfc_ros.cli.main import main
from pw_siamfc_ros.datasets.box_files import format_boxes
from pw_siamfc_ros.evaluation.accuracy.evaluate import score_models
from pw_siamfc_ros.simulation.scene import Scene
from pw_siamfc_ros.sources.writer import VideoWriter
from pw_siamfc_ros.tracking import Tracker
from training_data import write_lasot, write_sequence

QUICK = ("--protocol", "one-pass", "--no-scene-cuts", "--no-plots")


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root = tmp_path_factory.mktemp("data")
    for seed, name in enumerate(("farm", "field")):
        scene = Scene(320, 240, 16, seed=seed, vehicle_px=36)
        with VideoWriter(root / name / "video.mp4", fps=6) as writer:
            for frame in scene:
                writer.write(frame)
        (root / name / "groundtruth.txt").write_bytes(format_boxes(scene.boxes))
    return root


def evaluate(data, output, *options):
    assert main(["evaluate", str(data), "-o", str(output), "--jobs", "1", *map(str, options)]) == 0
    return json.loads((output / "report.json").read_text())["trackers"]


def kept_runs(output):
    return {(path, path.stat().st_ino) for path in (output / "runs").rglob("*.npy")}


def test_reports_accuracy_trust_and_cuts_beside_a_peer(data, tmp_path, capsys):
    report = evaluate(data, tmp_path, "--peers", "kcf")
    ours = report["default"]
    assert ours["four-starts"]["precision"] == ours["one-pass"]["sequences"]["farm"]["precision"] == 1
    assert ours["trust"]["wrong_while_tracking"] == 0
    assert ours["scene_cuts"]["cuts"] == 2
    assert report["kcf"].keys() == {"four-starts", "one-pass", "trust"}
    assert "| default | 100.0 / " in capsys.readouterr().out
    assert "| field " in (tmp_path / "report.md").read_text()
    assert len((tmp_path / "sequences.csv").read_text().splitlines()) == 1 + 2 * 2 * 2
    assert [cv2.imread(str(plot)).std() > 0 for plot in tmp_path.glob("*.png")] == [True] * 4


def test_result_files_score_as_the_runs_that_wrote_them(data, tmp_path, capsys):
    ran = evaluate(data, tmp_path / "a", "--no-scene-cuts", "--no-plots")["default"]
    theirs = shutil.copytree(tmp_path / "a" / "results" / "default", tmp_path / "theirs")
    read = evaluate(data, tmp_path / "b", "--models", "--results", theirs, "--no-plots")["theirs"]
    for protocol in ("one-pass", "four-starts"):
        assert read[protocol]["auc"] == pytest.approx(ran[protocol]["auc"], abs=0.001)
    shutil.rmtree(theirs / "last-backward")
    assert evaluate(data, tmp_path / "b", "--models", "--results", theirs, "--no-plots")["theirs"].keys() == {
        "one-pass"
    }
    (theirs / "farm.txt").write_text("1,2,3,4")
    assert main(["evaluate", str(data), "-o", str(tmp_path / "b"), "--results", str(theirs), *QUICK]) == 1
    assert "farm.txt has 1 boxes for 16 frames" in capsys.readouterr().err


def test_parallel_equals_serial(data, tmp_path):
    assert evaluate(data, tmp_path / "a", *QUICK) == evaluate(data, tmp_path / "b", *QUICK, "--jobs", 2)


def test_resumes_with_only_the_missing_runs(data, tmp_path):
    whole = evaluate(data, tmp_path, *QUICK)
    (missing, _), kept = sorted(kept_runs(tmp_path))
    missing.unlink()
    assert evaluate(data, tmp_path, *QUICK) == whole
    assert kept in kept_runs(tmp_path)


def test_never_reuses_runs_of_another_model_setting_tuning_video_or_label(data, tmp_path):
    clip, model = shutil.copytree(data / "farm", tmp_path / "farm"), tmp_path / "mine.model"

    def count_runs(*options):
        evaluate(clip, tmp_path / "out", *QUICK, "--models", model, *options)
        return len(kept_runs(tmp_path / "out"))

    shutil.copy(Tracker().model.path, model)
    assert (count_runs(), count_runs(), count_runs("--engine", "onnxruntime")) == (1, 1, 2)
    assert count_runs("--tune", "engine=onnxruntime") == 2
    assert [count_runs("--tune", f"colour.lag_s={lag_s}") for lag_s in (1, 2, 1.0)] == [3, 4, 4]
    os.utime(clip / "video.mp4", (0, 0))
    assert count_runs() == 5
    (clip / "groundtruth.txt").write_bytes(format_boxes(np.loadtxt(clip / "groundtruth.txt", delimiter=",") + 1))
    assert count_runs() == 6
    shutil.copy(Tracker(model="alexnet-0.4w").model.path, model)
    assert count_runs() == 7


def test_the_python_entry_point_gives_the_commands_figures(data, tmp_path):
    (scored,) = score_models(["default"], data, protocol="one-pass", jobs=1)
    assert scored.auc == evaluate(data, tmp_path, *QUICK)["default"]["one-pass"]["auc"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--sequences", "city*"], "matches 'city*'"),
        (["--models"], "nothing to score"),
        (["--peers", "kcf", "kcf"], "both"),
        (["--conditions", "fog"], "one of clean, dimmed"),
        (["--conditions", "clean"], "36 frames"),
        (["--models", "--results", "theirs", "--conditions"], "needs a tracker"),
        (["--models", "--peers", "kcf", "--tune", "searches=1"], "names none"),
        (["--tune", "colour.lag_s"], "NAME=VALUE"),
        (["--tune", "colour.lag=1"], "choose from even_similarity"),
        (["--tune", "colour.lag_s=0,5"], "one finite number"),
        (["--tune", "colour.lag_s=inf"], "one finite number"),
        (["--tune", "searches=1.5"], "one whole number"),
        (["--tune", "keep-score=2"], "from 0 to 1"),
        (["--tune", "model=fast"], "neither a setting nor a tuned number"),
    ],
)
def test_bad_choices_are_named(data, tmp_path, capsys, options, cause):
    assert main(["evaluate", str(data), "-o", str(tmp_path), *QUICK, *options]) == 1
    assert cause in capsys.readouterr().err


def test_each_figure_names_its_toolkit(tmp_path):
    clip = write_sequence(tmp_path / "clip", 0)
    truth = np.loadtxt(clip / "groundtruth.txt", delimiter=",")
    (tmp_path / "perfect").mkdir()
    (tmp_path / "perfect" / "CLIP.csv").write_bytes(b"x,y,w,h\n" + format_boxes(truth))
    truth[2:4] = np.nan
    (clip / "groundtruth.txt").write_bytes(format_boxes(truth))
    got10k = evaluate(clip, tmp_path / "out", *QUICK, "--models", "--results", tmp_path / "perfect")["perfect"][
        "one-pass"
    ]
    uav123 = got10k["uav123_toolkit"]
    assert (got10k["toolkit"], got10k["auc"]) == ("got10k", pytest.approx(20 / 21))
    assert (uav123["toolkit"], uav123["auc"]) == ("uav123", pytest.approx(20 / 21 * 4 / 6))
    report = (tmp_path / "out" / "report.md").read_text()
    assert report.index("95.2") < report.index("got10k toolkit") < report.index("UAV123's") < report.index("63.5")


def test_results_saved_as_corners_are_named(tmp_path, capsys):
    clip = write_sequence(tmp_path / "clip", 0)
    boxes = np.loadtxt(clip / "groundtruth.txt", delimiter=",")
    boxes[:, 2:] += boxes[:, :2]
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs" / "clip.txt").write_bytes(format_boxes(boxes))
    assert main(["evaluate", str(clip), "-o", str(tmp_path / "out"), "--results", str(tmp_path / "theirs")]) == 1
    assert "look like corners" in capsys.readouterr().err


def test_faulty_sequences_are_left_out_and_named(tmp_path, capsys):
    surplus, reshaped, _ = (write_sequence(tmp_path / "set" / name, 0) for name in ("surplus", "reshaped", "sound"))
    shutil.copy(surplus / "00000001.jpg", surplus / "00000007.jpg")
    cv2.imwrite(str(reshaped / "00000004.jpg"), np.zeros((300, 100, 3), np.uint8))  # shows only while tracking
    scored = evaluate(tmp_path / "set", tmp_path / "out", *QUICK)["default"]["one-pass"]["sequences"]
    report = json.loads((tmp_path / "out" / "report.json").read_text())
    assert scored.keys() == report["frames"].keys() == {"sound"}
    assert report["left_out"].keys() == {"surplus", "reshaped"}
    for text in (*capsys.readouterr(), (tmp_path / "out" / "report.md").read_text()):
        assert "reshaped" in text
        assert "6 boxes for 7 frames" in text


def test_lasot_is_scored_on_its_test_split_unless_sequences_are_named(tmp_path):
    for name in ("car-1", "car-2"):
        write_lasot(tmp_path / "LaSOT", name)
    for options, names in (((), {"car-2"}), (("--sequences", "*"), {"car-1", "car-2"})):
        report = evaluate(tmp_path / "LaSOT", tmp_path / "out", *QUICK, *options)
        assert report["default"]["one-pass"]["sequences"].keys() == names


def test_variants_are_set_against_the_baseline_with_intervals(data, tmp_path, capsys):
    clips = [shutil.copytree(data / name, tmp_path / f"{name}{copy}") for name in ("farm", "field") for copy in "abc"]
    variants = ["--tune", "keep_score=1", "resume_score=1", "--tune", "coast_s=2"]
    assert main(["evaluate", *map(str, clips), "-o", str(tmp_path / "out"), "--jobs=1", *QUICK, *variants]) == 0
    report = json.loads((tmp_path / "out" / "report.json").read_text())
    baseline, silent, same = (tracker["one-pass"] for tracker in report["trackers"].values())
    assert list(report["trackers"]) == [report["baseline"], "default+keep_score=1+resume_score=1", "default+coast_s=2"]
    assert (baseline["delivered"], baseline["wrong"], silent["delivered"]) == (1, 0, 0)
    assert silent["difference"]["delivered"] == {"value": -1, "low": -1, "high": -1}
    assert same["difference"]["auc"] == {"value": 0, "low": 0, "high": 0}
    assert "| -100.0 (-100.0 to -100.0) |" in capsys.readouterr().out


def test_a_tuned_number_reaches_the_tracker(data, tmp_path):
    report = evaluate(data, tmp_path, *QUICK, "--tune", "association.even_score=1000")
    assert [tracker["one-pass"]["delivered"] for tracker in report.values()] == [1, 0]


def test_many_starts_include_the_other_protocols_and_read_back_from_files(data, tmp_path):
    options = "--no-scene-cuts", "--no-plots"
    few = evaluate(data / "farm", tmp_path / "few", *options)["default"]
    many = evaluate(data / "farm", tmp_path / "many", *options, "--protocol=many-starts")["default"]
    assert (many["four-starts"], many["one-pass"]) == (few["four-starts"], few["one-pass"])
    theirs = shutil.copytree(tmp_path / "many" / "results" / "default", tmp_path / "theirs")
    read = evaluate(data / "farm", tmp_path / "many", *options, "--protocol=many-starts", "--results", theirs)["theirs"]
    assert read["many-starts"]["difference"]["auc"]["value"] == pytest.approx(0, abs=0.001)
    assert read["many-starts"]["delivered"] is None


def test_conditions_run_for_ours_and_for_peers(tmp_path):
    for seed, name in enumerate(("farm", "field"), 2):
        scene = Scene(320, 240, 36, seed=seed, vehicle_px=36)
        with VideoWriter(tmp_path / "set" / name / "video.mp4", fps=30) as writer:
            for frame in scene:
                writer.write(frame)
        (tmp_path / "set" / name / "groundtruth.txt").write_bytes(format_boxes(scene.boxes))
    options = "--protocol=one-pass", "--no-scene-cuts", "--peers", "kcf", "--conditions"
    ours, peer = (each["conditions"] for each in evaluate(tmp_path / "set", tmp_path / "out", *options).values())
    assert len(ours) == len(peer) == 16
    assert (ours["clean"]["delivered"], ours["clean"]["wrong"], ours["gone"]["delivered"]) == (1, 0, None)
    assert peer["clean"]["difference"]["delivered"]["value"] == pytest.approx(peer["clean"]["delivered"] - 1)
    header, *rows = csv.reader((tmp_path / "out" / "sequences.csv").read_text().splitlines())
    assert header == ["tracker", "protocol", "sequence", "precision", "auc", "delivered", "wrong"]
    assert ["default", "clean", "farm", "", "", "1.0", "0.0"] in rows
    assert cv2.imread(str(tmp_path / "out" / "conditions.png")).std() > 0
