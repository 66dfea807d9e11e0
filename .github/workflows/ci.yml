name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  # What a user does: the README's install steps, then colcon test.
  workspace:
    name: ${{ matrix.distribution }} on ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        distribution: [humble, jazzy, lyrical]
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    container:
      image: ros:${{ matrix.distribution }}-ros-base
      # Each of the tests' nodes takes up to 64 MB of shared memory, which is all that Docker gives by default.
      # The container's first process must reap the nodes that a test has killed.
      options: --shm-size 2g --init
    env:
      DEBIAN_FRONTEND: noninteractive
    steps:
      - uses: actions/checkout@v7
        with:
          path: src/pw_siamfc_ros
          persist-credentials: false
      - name: Refresh the package lists, and add the tools that some tests use
        run: |
          apt-get update
          apt-get upgrade -y
          apt-get install -y --no-install-recommends strace xdotool xvfb
          rosdep update --rosdistro "$ROS_DISTRO"
      - name: Install and build
        run: |
          # shellcheck source=/dev/null
          source "/opt/ros/$ROS_DISTRO/setup.bash"
          rosdep install --from-paths src --ignore-src -y
          python3 -m pip install --no-deps --target "$(python3 -m site --user-site)" -r src/pw_siamfc_ros/requirements/runtime.txt
          colcon build --packages-select pw_siamfc_ros
      - name: Test
        run: |
          source install/setup.bash
          colcon test --packages-select pw_siamfc_ros --event-handlers console_direct+ --ctest-args --no-tests=error
          colcon test-result --verbose

  # Ruff, mypy and import-linter, and the tests that need torch and the other extras.
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          # The last is python3. The first stands in for Humble's.
          python-version: |
            3.10
            3.11
      - run: .ci/run
