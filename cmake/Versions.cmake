# The library tcid_versions, which is the generated header version.h.
set(generated ${PROJECT_BINARY_DIR}/generated)
add_library(tcid_versions INTERFACE)
target_include_directories(tcid_versions INTERFACE ${generated})

file(CONFIGURE OUTPUT ${generated}/version.h CONTENT [[
#pragma once
#include <string_view>
namespace tcid { inline constexpr std::string_view kVersion = "@PROJECT_VERSION@"; }
]])
