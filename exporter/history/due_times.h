#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runs/ordering.h"
#include "store/records.h"

// When runs are overdue.
namespace tcid::history {

// When the run after these, which are a stream's oldest, is overdue. Empty if none is expected.
std::optional<Time> NextDueAfter(std::span<const runs::OrderedRun> runs, runs::Sources sources);

// For each configured hardware that expects runs, when its first one is overdue.
std::map<std::string, Time> FirstDueByHardware(const config::Config& config,
                                               const std::vector<store::KnownSource>& known);

}  // namespace tcid::history
