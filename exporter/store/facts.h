#pragma once

#include <string>
#include <string_view>

#include "config/config.h"
#include "results/report.h"

// How facts are written in the store. Changing a released layout takes a new BlobVersion, a reader for the old layout,
// and a new schema version, so that older releases refuse the store. Unpacking throws StoreError on damaged bytes.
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
