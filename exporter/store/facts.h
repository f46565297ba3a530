#pragma once

#include <string>
#include <string_view>

#include "config/config.h"
#include "results/report.h"
#include "results/stated_place.h"
#include "results/test_sample.h"
#include "text/texts.h"

// How facts are written in the store. Changing a released layout takes a new schema version and a step in convert/.
// Unpacking throws StoreError on damaged bytes.
namespace tcid::store {

// Moves a parsed report's texts to `texts`, and gives it their ids.
void MoveTexts(Report& report, text::Texts& texts);

// The texts must have been moved.
std::string PackReport(const Report& report);
Report UnpackReport(std::string_view packed);

std::string PackHeader(const ReportHeader& header);
ReportHeader UnpackHeader(std::string_view packed);

std::string PackSample(const TestSample& sample);
TestSample UnpackSample(std::string_view packed);

// Null is stored as no bytes.
std::string PackStated(const StatedPlacePtr& stated);
StatedPlacePtr UnpackStated(std::string_view packed);

// Only the settings that turn stored files into runs, so that a store can be read without its configuration.
// Neither the path nor the Hub is kept.
std::string PackSource(const config::Source& source);
config::Source UnpackSource(std::string_view packed);

}  // namespace tcid::store
