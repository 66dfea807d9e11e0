import pytest

pytest.importorskip("rclpy")

import json

from hypothesis import given, settings
from hypothesis import strategies as st
from rclpy.node import Node

from pw_siamfc_ros.node.parameter_files import check_files, read_sections, require_section

NODE, DECLARED = "/uav1/tracker", {"model", "threads"}
WORDS = st.sampled_from(["uav1", "uav10", "front"])


def section(name, *parameters):
    return f"{name}:\n  ros__parameters:\n" + "".join(f"    {each}: 1\n" for each in parameters)


@pytest.fixture
def check(tmp_path):
    def run(*texts):
        files = [tmp_path / f"{index}.yaml" for index in range(len(texts))]
        for file, text in zip(files, texts, strict=True):
            file.write_text(text)
        return check_files(files, NODE, DECLARED)

    return run


@settings(max_examples=60)
@given(
    namespace=st.lists(WORDS, max_size=2),
    parts=st.lists(WORDS | st.sampled_from(["*", "**"]), max_size=2),
    last=st.sampled_from(["tracker", "track", "*", "**"]),
    lead=st.sampled_from(["", "/"]),
    is_nested=st.booleans(),
)
def test_a_section_applies_exactly_where_ros_applies_it(ros, tmp_path_factory, namespace, parts, last, lead, is_nested):
    keys = [*parts, last] if is_nested else ["/".join([*parts, last])]
    content = {"ros__parameters": {"model": 1}}
    for key in reversed([lead + keys[0], *keys[1:]]):
        content = {key: content}
    file = tmp_path_factory.mktemp("section") / "file.yaml"
    file.write_text(json.dumps(content))
    arguments = ["--ros-args", "--params-file", str(file)]
    node = Node("tracker", namespace="/".join(namespace), cli_args=arguments, start_parameter_services=False)
    name, is_applied = node.get_fully_qualified_name(), "model" in node._parameter_overrides
    node.destroy_node()
    assert [each.applies_to(name) for each in read_sections(file)] == [is_applied]


@pytest.mark.parametrize(
    "texts",
    [
        [section("tracker", "model")],
        [section("/uav2/tracker", "model")],
        [section("/uav1/tracker_node", "model", "threads", "use_sim_time")],
        [section("/**", "use_sim_time") + section("tracker", "model")],
        [section("tracker", "model"), section("/**", "model", "threads")],
    ],
)
def test_settings_that_would_be_lost_are_refused(check, texts):
    with pytest.raises(ValueError, match=r"0\.yaml .* /uav1/tracker: .*'/\*\*/tracker:'"):
        check(*texts)


@pytest.mark.parametrize(
    "texts",
    [
        [section("/uav1/tracker", "model") + section("/uav2/tracker", "model")],
        [section("/**/tracker", "model"), section("/uav2/tracker", "threads")],
        [section("detector", "model"), section("/**", "model")],
        [section("camera", "fps"), section("/**", "use_sim_time")],
        [section("/uav1/tracker", "model") + section("/uav1/tracker", "use_sim_time")],
    ],
)
def test_files_that_other_nodes_share_pass_quietly(check, texts):
    assert check(*texts) == []


@pytest.mark.parametrize(
    "text", ["", section("camera", "fps", "model"), section("/**", "threads") + section("tracker", "model")]
)
def test_a_file_in_doubt_is_named_in_a_warning(check, text):
    (warning,) = check(text)
    assert "0.yaml" in warning


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_as_any_editor_saves_it(tmp_path, encoding):
    (tmp_path / "mine.yaml").write_text(f"# für\n---\n{section('/**', 'model')}", encoding, newline="\r\n")
    assert [each.pattern for each in read_sections(tmp_path / "mine.yaml")] == ["/**"]


@pytest.mark.parametrize("content", [b"", b"model: fast", b"[", b"\xff\0", b"&loop {a: *loop}", b"ros__parameters: {}"])
def test_a_file_of_another_form_is_one_line(tmp_path, content):
    (tmp_path / "mine.yaml").write_bytes(content)
    with pytest.raises(ValueError, match=r"^\S+mine\.yaml .+\Z"):
        require_section(tmp_path / "mine.yaml", NODE)
