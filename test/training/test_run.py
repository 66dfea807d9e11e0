import subprocess
import sys
import time

import pytest

from networks import CHECKPOINTS
from pw_siamfc_ros.cli.main import main
from pw_siamfc_ros.network.checkpoint import load_checkpoint

MODULE = [sys.executable, "-m", "pw_siamfc_ros"]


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
