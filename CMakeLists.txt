cmake_minimum_required(VERSION 3.20)
project(pw_siamfc_ros)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(std_msgs REQUIRED)

rosidl_generate_interfaces(${PROJECT_NAME}
  msg/TargetArray.msg
  msg/TrackedBox.msg
  msg/TrackerStatus.msg
  srv/ChooseTarget.srv
  srv/InitTarget.srv
  DEPENDENCIES builtin_interfaces std_msgs
)

# The interfaces are already a Python package of this name, so ours is installed into it.
install(DIRECTORY ${PROJECT_NAME}/ DESTINATION ${PYTHON_INSTALL_DIR}/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY models DESTINATION ${PYTHON_INSTALL_DIR}/${PROJECT_NAME})
install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME})
install(
  PROGRAMS bin/picker bin/player_node bin/pw-siamfc bin/tracker_node examples/gimbal_follower.py
  DESTINATION lib/${PROJECT_NAME}
)

if(BUILD_TESTING)
  find_package(ament_cmake_pytest REQUIRED)
  # ROS's own pytest plugins fail to load in a newer pytest, also while ament looks for it.
  set(ENV{PYTEST_DISABLE_PLUGIN_AUTOLOAD} 1)
  # Runs in the build folder, so that it tests the installed package. Humble's pytest lacks the `pythonpath` setting.
  ament_add_pytest_test(pytest test
    ENV PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
    APPEND_ENV PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts PYTHONPATH=${PROJECT_SOURCE_DIR}/test/support
    TIMEOUT 3600
  )
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
