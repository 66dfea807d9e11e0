"""`python -m pw_siamfc_ros` is `pw-siamfc`."""

from pw_siamfc_ros.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
