"""Chooses the subcommand, and turns its errors into one line."""

from __future__ import annotations

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from pw_siamfc_ros.cli.outputs import check_files

# Held here so that only the chosen command's module is imported.
COMMANDS = {
    "track": "Follow targets through a video, an image folder or a ROS 2 bag.",
    "evaluate": "Score models and other trackers on a data set.",
    "benchmark": "Time our models and other trackers on this machine.",
    "train": "Train a network or a snapper, or fine-tune one.",
    "prune": "Drop a network's lowest-ranked filters, and add channel weighting.",
    "export": "Turn a checkpoint into a model that the tracker runs.",
    "sweep": "Prune, fine-tune and score over a range of ratios.",
    "import-official": "Convert the official SiamFC++ AlexNet checkpoint.",
}
EXTRA_OF_LIBRARY = {
    **dict.fromkeys(
        ("cachetools", "huggingface_hub", "ijson", "onnx", "onnxscript", "PIL", "safetensors", "torch"), "train"
    ),
    "matplotlib": "evaluate",
}
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="pw-siamfc", description="PW-SiamFC++, a visual tracker for drones.")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    # OpenCV would print its own account of a bad file above ours.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "ERROR")
    try:
        for name, summary in COMMANDS.items():
            subparser = subparsers.add_parser(name, help=summary, description=summary)
            if words[:1] == [name]:
                command = import_module(f"pw_siamfc_ros.cli.{name.replace('-', '_')}")
                command.add_arguments(subparser)
        arguments = parser.parse_args(words)
        check_files(command.files(arguments), force=getattr(arguments, "force", False))
        command.run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (ValueError, OSError) as error:
        return _fail(words[0], str(error))
    except ModuleNotFoundError as error:
        library = (error.name or "").partition(".")[0]
        install = f"pip install '.[{EXTRA_OF_LIBRARY[library]}]'" if library in EXTRA_OF_LIBRARY else "pip install ."
        return _fail(words[0], f"{library} is not installed: run {install} in the checkout, in a virtual environment")
    return 0


def run_program() -> None:
    """As a process, which SIGTERM ends as tidily as Ctrl-C."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(main())


def _fail(command: str, message: str) -> int:
    print(f"pw-siamfc {command}: error: {' '.join(message.splitlines())}", file=sys.stderr)
    return 1
