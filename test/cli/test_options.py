import argparse
from dataclasses import dataclass

import pytest

from pw_siamfc_ros.cli.options import add_settings, parse_box, read_settings
from pw_siamfc_ros.schema import setting


@dataclass
class Example:
    size_rate: float = setting(0.5, "Up to 100% of it.", within=(0, 1))
    weighting: bool = setting(True, "On or off.")
    name: str = setting("a", "Left out.")


def test_options_come_from_the_declaration():
    parser = argparse.ArgumentParser()
    add_settings(parser, Example, without=("name",))
    assert read_settings(parser.parse_args([]), Example) == Example()
    assert read_settings(parser.parse_args(["--size-rate", "1", "--no-weighting"]), Example) == Example(1.0, False)
    assert "Up to 100% of it. (0 to 1; default: 0.5)" in parser.format_help()
    assert "--name" not in parser.format_help()


def test_a_box_is_four_numbers():
    assert parse_box("1, 2.5,3,4") == (1, 2.5, 3, 4)
    with pytest.raises(argparse.ArgumentTypeError, match="four numbers"):
        parse_box("1,2,3")
