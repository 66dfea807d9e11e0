"""Installs the library and the command line without ROS. colcon uses CMakeLists.txt instead."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["pw_siamfc_ros*"]), "pw_siamfc_ros.models"],
    package_dir={"pw_siamfc_ros.models": "models"},
    package_data={"pw_siamfc_ros.models": ["*"]},
)
