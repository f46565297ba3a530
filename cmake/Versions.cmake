# Writes two headers into the build folder, for targets that link tcid_versions.
#
# findings_version.h holds a hash of the code that findings depend on. It is part of the key under which they are
# cached, so that no build ever serves findings that other code worked out.
file(GLOB_RECURSE findings_code CONFIGURE_DEPENDS
     exporter/results/* exporter/text/* exporter/formats/* exporter/runs/* exporter/analysis/*
     exporter/history/findings_cache.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${findings_code})
set(hashes "")
foreach(file IN LISTS findings_code)
  file(SHA256 ${file} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 findings_version "${hashes}")

set(generated ${PROJECT_BINARY_DIR}/generated)
file(CONFIGURE OUTPUT ${generated}/version.h CONTENT [[
#pragma once
#include <string_view>
namespace tcid { inline constexpr std::string_view kVersion = "@PROJECT_VERSION@"; }
]])
file(CONFIGURE OUTPUT ${generated}/findings_version.h CONTENT [[
#pragma once
#include <string_view>
namespace tcid { inline constexpr std::string_view kFindingsVersion = "@findings_version@"; }
]])
add_library(tcid_versions INTERFACE)
target_include_directories(tcid_versions INTERFACE ${generated})
