from pw_siamfc_ros.evaluation.tables import csv_table, markdown_table


def test_names_stay_text_in_markdown():
    row = markdown_table(["name"], [["a|b\n<i>*c*_d_ car_1"]]).splitlines()[2]
    assert row == r"| a\|b \<i\>\*c\*\_d\_ car_1 |"


def test_names_stay_text_in_a_spreadsheet():
    assert csv_table(["name", "value"], [["=1+1", -1.5], ["a,b", 2]]).splitlines()[1:] == ["'=1+1,-1.5", '"a,b",2']
