"""No command destroys a file that it should not."""

import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import pytest

from pw_siamfc_ros.cli.file_kinds import CSV_HEADER, Kind
from pw_siamfc_ros.cli.main import main
from pw_siamfc_ros.cli.outputs import Files, Output, check_files
from pw_siamfc_ros.inference.model_file import find_model
from training_data import write_sequence

CHECKPOINTS = Path(__file__).parents[2] / "checkpoints"
TRACK = "track frames --box 100,100,30,30"


@pytest.fixture(scope="module")
def original(tmp_path_factory, packs, small_scene):
    folder = tmp_path_factory.mktemp("original")
    for name in ("full.safetensors", "trained.safetensors", "weights.csv"):
        shutil.copy(CHECKPOINTS / "mobilenet.safetensors", folder / name)
    for name in ("frames", "bag", "out"):
        (folder / name).mkdir()
    for name in ("mine.pwsiam", "out/mobilenet-0.4w.pwsiam"):
        shutil.copy(find_model("fast"), folder / name)
    shutil.copy(packs / "0.zip", folder / "tiles.zip")
    shutil.copy(packs / "0.zip", folder / "tiles.pwsiam")
    write_sequence(folder / "flight", 5)
    cv2.imwrite(str(folder / "frames" / "0.png"), small_scene.frame(0))
    for name in ("bag/x.mcap", "bag/metadata.yaml", "other_flight.mp4", "notes.txt", "old.csv"):
        (folder / name).write_text("precious")
    (folder / "frames" / "groundtruth.txt").write_text("100,100,30,30")
    (folder / "link.csv").symlink_to("notes.txt")
    return folder


@pytest.fixture
def _home(original, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(original, tmp_path / "home", symlinks=True))


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.usefixtures("_home")
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("prune full.safetensors --data tiles.zip -o trained.safetensors", "--force"),
        ("prune full.safetensors --data tiles.zip -o weights.csv", "--force"),
        ("export full.safetensors --data tiles.zip -o mine.pwsiam", "--force"),
        ("import-official notes.txt -o trained.safetensors", "--force"),
        ("sweep full.safetensors --data tiles.zip --sequences flight -o out", "--force"),
        ("prune full.safetensors --data tiles.zip -o full.safetensors --force", "the input"),
        ("train full.safetensors --data tiles.zip -o ./full.safetensors --force", "the input"),
        ("train mobilenet --imagenet full.safetensors --data tiles.zip -o full.safetensors --force", "the input"),
        ("export full.safetensors --data tiles.zip -o tiles.zip --force", "the input"),
        ("export full.safetensors --data . -o tiles.pwsiam --force", "not a model"),
        ("export full.safetensors --data tiles.zip -o trained.safetensors --force", "not a model"),
        ("export full.safetensors --data tiles.zip -o out --force", "not a model"),
        ("train mobilenet --data tiles.zip -o mine.pwsiam --force", "not a checkpoint"),
        ("train mobilenet --data tiles.zip -o notes.txt/new.safetensors", "cannot write notes.txt/new"),
        (f"{TRACK} --model mine.pwsiam -o mine.pwsiam", "the input"),
        (f"{TRACK} -o other_flight.mp4", "not a CSV"),
        (f"{TRACK} -o weights.csv", "not a CSV"),
        (f"{TRACK} -o link.csv", "not a CSV"),
        (f"{TRACK} -o new.mp4 --annotated new.mp4", "different files"),
        (f"{TRACK} -o old.csv --annotated notes.txt/new.mp4", "cannot write notes.txt/new.mp4"),
        (f"{TRACK} -o old.csv --annotated /proc/new.mp4", "cannot write /proc/new.mp4"),
        ("track bag/x.mcap --box 1,1,9,9 -o bag/metadata.yaml", "not a CSV"),
        ("evaluate flight -o notes.txt", "cannot write notes.txt/report.md"),
        ("evaluate frames -o frames", "among the input's frames"),
        ("benchmark -o notes.txt", "cannot write notes.txt/benchmark.md"),
    ],
)
def test_a_refused_output_leaves_every_file_as_it_was(line, cause, capsys):
    before = contents()
    assert main(line.split()) == 1
    assert cause in capsys.readouterr().err
    assert contents() == before


@pytest.mark.usefixtures("_home")
def test_force_replaces_a_checkpoint():
    from pw_siamfc_ros.network.checkpoint import load_checkpoint

    line = "prune full.safetensors --data tiles.zip --images 2 -o trained.safetensors --force"
    assert main(line.split()) == 0
    assert load_checkpoint("trained.safetensors").history[-1]["step"] == "prune"


@pytest.mark.parametrize(("name", "content"), [("a.CSV", "1,2\n"), ("a.txt", f"{CSV_HEADER}\n"), ("a.log", "")])
def test_a_table_replaces_a_table(name, content, tmp_path):
    (tmp_path / name).write_text(content)
    check_files(Files([], [Output(tmp_path / name, Kind.TABLE)]), force=False)
    assert [path.read_text() for path in tmp_path.iterdir()] == [content]


def test_results_that_are_scored_are_not_written_over(tmp_path):
    (theirs := tmp_path / "default" / "last-backward").mkdir(parents=True)
    with pytest.raises(ValueError, match="the input"):
        check_files(Files([theirs], [Output(tmp_path / "default", Kind.FOLDER)]), force=False)


@pytest.mark.usefixtures("_home")
def test_the_installed_program_can_start_workers():
    program = Path(__file__).parents[2] / "bin" / "pw-siamfc"
    subprocess.run([sys.executable, program, "evaluate", "flight", "--jobs=2", "--no-plots"], check=True)
    assert Path("evaluation/report.md").is_file()
