#pragma once

#include <string>
#include <string_view>

#include "config/config.h"
#include "results/report.h"

// How facts are written in the store. These layouts are part of the schema: changing one takes a new schema version
// and a migration (schema.cpp). Unpacking throws StoreError if the bytes are damaged.
namespace tcid::store {

std::string PackReport(const Report& report);
Report UnpackReport(std::string_view packed);

std::string PackHeader(const ReportHeader& header);
ReportHeader UnpackHeader(std::string_view packed);

// Only the settings that turn stored files into runs, so that a store can be read without its configuration.
// Neither the path nor the Hub is kept.
std::string PackSource(const config::Source& source);
config::Source UnpackSource(std::string_view packed);

}  // namespace tcid::store
