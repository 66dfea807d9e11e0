import shutil
import subprocess
import sys
import time

import pytest

from networks import CHECKPOINTS
from pw_siamfc_ros.cli.main import main
from pw_siamfc_ros.network.checkpoint import load_checkpoint, save_checkpoint
from training_data import write_sequence

MODULE = [sys.executable, "-m", "pw_siamfc_ros"]
WITH_START_METHOD = """
import multiprocessing, sys
from pw_siamfc_ros.cli.main import main
multiprocessing.set_start_method(sys.argv[1])
sys.exit(main(sys.argv[2:]))
"""


def train_words(packs, output, *more):
    small = ["--steps", "12", "--batch", "2", "--report-steps", "2", "--search-size", "160", "--device", "cpu"]
    return ["train", str(CHECKPOINTS / "fast.safetensors"), "--data", str(packs), "-o", str(output), *small, *more]


@pytest.fixture(scope="module")
def finished(packs, tmp_path_factory):
    output = tmp_path_factory.mktemp("run") / "whole"
    subprocess.run([*MODULE, *train_words(packs, output)], check=True)
    return output


def test_a_killed_run_resumes_to_the_same_weights(finished, packs, tmp_path):
    output = tmp_path / "killed"
    with subprocess.Popen([*MODULE, *train_words(packs, output)]) as process:
        while not output.exists() and process.poll() is None:
            time.sleep(0.005)
        process.kill()
    assert load_checkpoint(output).trainer_state
    subprocess.run([*MODULE, *train_words(packs, output, "--workers", "1")], check=True)
    assert load_checkpoint(output).fingerprint() == load_checkpoint(finished).fingerprint()
    assert not load_checkpoint(output).trainer_state


def test_another_runs_checkpoint_is_never_overwritten(finished, packs, capsys):
    before = finished.read_bytes()
    assert main(train_words(packs, finished, "--seed", "1")) == 1
    assert "differs in seed" in capsys.readouterr().err
    assert finished.read_bytes() == before


def test_two_processes_share_a_run(finished, packs, tmp_path, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    on_loopback = ["--nproc-per-node=2", "--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    torchrun = [sys.executable, "-m", "torch.distributed.run", *on_loopback, *MODULE[1:]]
    subprocess.run([*torchrun, *train_words(packs, tmp_path / "two")], check=True, timeout=300)
    two = load_checkpoint(tmp_path / "two")
    assert (two.history[-1]["processes"], two.history[-1]["steps_done"]) == (2, 12)
    assert two.fingerprint() != load_checkpoint(finished).fingerprint()  # the second's pairs count too


@pytest.mark.parametrize("method", ["forkserver"])
def test_workers_give_the_same_weights_however_they_start(finished, packs, tmp_path, method):
    words = train_words(packs, tmp_path / "out", "--workers", "2")
    subprocess.run([sys.executable, "-c", WITH_START_METHOD, method, *words], check=True)
    assert load_checkpoint(tmp_path / "out").fingerprint() == load_checkpoint(finished).fingerprint()


def test_a_changed_label_is_noticed_and_a_moved_folder_is_not(tmp_path, capsys):
    def train(data, *more):
        return main(train_words(data, tmp_path / "out", "--steps", "1", *more)), capsys.readouterr().err

    assert train(write_sequence(tmp_path / "first", 0))[0] == 0
    data, before = (tmp_path / "first").rename(tmp_path / "second"), (tmp_path / "out").read_bytes()
    assert train(data) == train(data, "--force") == (0, f"{tmp_path / 'out'} is already trained\n")
    lines = (data / "groundtruth.txt").read_text().splitlines()
    (data / "groundtruth.txt").write_text("\n".join([*lines[:-1], "100,100,30,30"]))
    status, message = train(data)
    assert (status, (tmp_path / "out").read_bytes()) == (1, before)
    assert "the data has changed" in message
    assert "--force" in message
    assert train(data, "--force")[0] == 0
    assert "already trained" in train(data)[1]


def test_a_checkpoint_without_a_digest_is_still_its_runs(finished, packs, tmp_path, capsys):
    checkpoint = load_checkpoint(finished)
    del checkpoint.history[-1]["data_digest"]
    save_checkpoint(checkpoint, tmp_path / "old")
    assert main(train_words(packs, tmp_path / "old")) == 0
    assert "already trained" in capsys.readouterr().err
    fewer = shutil.copytree(packs, tmp_path / packs.name, ignore=shutil.ignore_patterns("0.zip"))
    assert main(train_words(fewer, tmp_path / "old")) == 1
    assert "the data has changed" in capsys.readouterr().err


def test_an_unreadable_picture_does_not_end_the_run(tmp_path, capsys):
    data = write_sequence(tmp_path / "flight", 0)
    (data / "00000003.jpg").write_bytes(b"damaged")
    assert main(train_words(data, tmp_path / "alone", "--steps", "4")) == 0
    assert "00000003.jpg" in capsys.readouterr().err
    assert main(train_words(data, tmp_path / "helped", "--steps", "4", "--workers", "2")) == 0
    assert load_checkpoint(tmp_path / "alone").fingerprint() == load_checkpoint(tmp_path / "helped").fingerprint()
