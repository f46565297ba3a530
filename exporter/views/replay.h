#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "history/replay.h"
#include "views/api/shared_fields.h"

namespace tcid::views {

// A line for each alert, and then the totals. `runs` is the length of the history.
std::string ReplayAsText(const std::vector<history::StartedAlert>& alerts, std::int64_t runs);
Fields<history::StartedAlert> FieldsOf(Of<history::StartedAlert>);
std::string ReplayAsJson(const std::vector<history::StartedAlert>& alerts);

}  // namespace tcid::views
