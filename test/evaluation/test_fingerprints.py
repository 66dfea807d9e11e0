from pw_siamfc_ros.evaluation.fingerprints import describe_code, fingerprint


def test_a_change_of_code_counts_and_a_comment_does_not(tmp_path):
    def digest(source):
        (tmp_path / "code.py").write_text(source)
        return fingerprint(describe_code(tmp_path / "code.py"))

    assert digest("rate = 1") == digest("rate=1  # why") != digest("rate = 2")


def test_parts_do_not_run_into_each_other():
    assert fingerprint(b"ab", b"c") != fingerprint(b"a", b"bc")
