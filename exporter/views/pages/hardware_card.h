#pragma once

#include "history/latest_runs.h"
#include "views/pages/pages.h"

namespace tcid::views {

// One hardware's failure rate with its trend, and whether its run arrived and was complete.
Html HardwareCard(const PageRequest& request, const history::RunView& view, std::size_t most_failures);

// The same place for a hardware that has never delivered.
Html AwaitedCard(const std::string& hardware, Time due, Time now);

}  // namespace tcid::views
