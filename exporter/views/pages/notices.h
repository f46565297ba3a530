#pragma once

#include "history/latest_runs.h"
#include "views/pages/pages.h"

// The warnings that every page shows.
namespace tcid::views {

// About the exporter and its sources, for the top of a page.
Html Notices(const PageRequest& request, const history::LatestRuns& latest);

// About one stream's latest run.
Html RunDoubts(const history::RunView& view, Time now);

// What has failed so far in a run that is arriving after that of `view`. With `model`, only that one's tests.
Html ArrivingFailures(const PageRequest& request, const history::RunView& view, std::size_t most,
                      std::string_view model = "");

}  // namespace tcid::views
