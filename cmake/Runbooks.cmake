# Writes docs/runbooks.md into a header next to version.h, so that the exporter can serve the page that its alerts link to.
set(runbooks_file ${PROJECT_SOURCE_DIR}/docs/runbooks.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${runbooks_file})
file(READ ${runbooks_file} runbooks)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/runbooks.h @ONLY CONTENT [[
#pragma once
namespace tcid { inline constexpr char kRunbooksMarkdown[] = R"markdown(@runbooks@)markdown"; }
]])
