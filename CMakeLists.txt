cmake_minimum_required(VERSION 3.25)
project(tcid_exporter VERSION 0.3.0 DESCRIPTION "Prometheus exporter for CI test results" LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

option(TCID_BUILD_TESTS "Build the unit tests" ON)
option(TCID_SPLIT_UNIT_TESTS "In a unity build, compile each folder of unit tests by itself" OFF)
option(TCID_BUILD_FUZZER "Build the libFuzzer program; see the fuzz preset" OFF)

# Designated initializers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)

include(cmake/Dependencies.cmake)
include(cmake/Layer.cmake)
include(cmake/Versions.cmake)
include(cmake/Embed.cmake)

# The unit tests take the longest to compile. Ninja starts them first if they come first.
if(TCID_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
add_subdirectory(exporter)
include(cmake/Install.cmake)
if(TCID_BUILD_TESTS OR TCID_BUILD_FUZZER)
  add_subdirectory(tests/fuzz)
endif()
