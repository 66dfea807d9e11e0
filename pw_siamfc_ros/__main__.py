"""`python -m pw_siamfc_ros` is `pw-siamfc`."""

from pw_siamfc_ros.cli.main import run_program

if __name__ == "__main__":
    run_program()
