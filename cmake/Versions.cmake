# The library tcid_versions, with two generated headers: version.h and findings_version.h.
set(generated ${PROJECT_BINARY_DIR}/generated)
add_library(tcid_versions STATIC)
set_target_properties(tcid_versions PROPERTIES UNITY_BUILD OFF)
target_include_directories(tcid_versions PUBLIC ${generated})

file(CONFIGURE OUTPUT ${generated}/version.h CONTENT [[
#pragma once
#include <string_view>
namespace tcid { inline constexpr std::string_view kVersion = "@PROJECT_VERSION@"; }
]])

# kFindingsVersion is a hash of the code that findings depend on. It is part of the key under which they are cached, so
# that no build ever serves findings that other code worked out.
#
# The hash is worked out at build time, into a source file of its own. An edit therefore recompiles only that line.
file(GLOB_RECURSE findings_code CONFIGURE_DEPENDS
     exporter/results/* exporter/text/* exporter/formats/* exporter/runs/* exporter/analysis/* exporter/history/*
     exporter/sources/placement.cpp exporter/sources/path_names.cpp exporter/sources/junit_path.cpp)
# kStateLayoutVersion covers only the files that say how the state of the analysis is laid out. Retention keeps that
# state in place of the runs that it removes, so it should outlast as many upgrades as it can.
file(GLOB state_layout_code CONFIGURE_DEPENDS exporter/analysis/*.h exporter/history/findings_cache.cpp
     exporter/results/counts.h exporter/results/classes.h)
file(CONFIGURE OUTPUT ${generated}/findings_version.h CONTENT [[
#pragma once
#include <string_view>
namespace tcid { extern const std::string_view kFindingsVersion, kStateLayoutVersion; }
]])
add_custom_command(
  OUTPUT ${generated}/findings_version.cpp
  COMMAND ${CMAKE_COMMAND} "-DkFindingsVersion=${findings_code}" "-DkStateLayoutVersion=${state_layout_code}"
          -DOUTPUT=${generated}/findings_version.cpp
          -P ${CMAKE_CURRENT_LIST_DIR}/WriteFindingsVersion.cmake
  DEPENDS ${findings_code} ${CMAKE_CURRENT_LIST_DIR}/WriteFindingsVersion.cmake
  COMMENT "Hashing the code that findings depend on"
  VERBATIM)
target_sources(tcid_versions PRIVATE ${generated}/findings_version.cpp)
