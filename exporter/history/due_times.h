#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runs/planned_run.h"
#include "store/records.h"

// When runs are overdue.
namespace tcid::history {

// For each of a stream's runs, when the one after it is overdue. Empty where none is expected.
std::vector<std::optional<Time>> NextDueAfterEach(std::span<const runs::PlannedRun> runs);

// For each configured hardware that expects runs, when its first one is overdue.
std::map<std::string, Time> FirstDueByHardware(const config::Config& config,
                                               const std::vector<store::KnownSource>& known);

}  // namespace tcid::history
