#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <vector>

#include "history/latest_runs.h"
#include "metrics/status.h"

// The text of /metrics, in pieces that change at different rates.
namespace tcid::metrics {

struct RunsText {
  std::string text;
  std::size_t series = 0;
};

// The gauges of the latest runs, with the settings that match nothing.
// `branches` is from LatestOfEachBranch.
RunsText RenderRuns(const std::deque<history::LatestRuns>& branches);

// An issue expires by the clock, so this is not a part of the runs.
std::string RenderKnownIssues(const history::Timeline& timeline, Time now);

// The build, and what the last scan of each source found. Like the runs, it is the same whenever it is made.
std::string RenderSources(const std::vector<ingest::SourceStatus>& sources);

// What only a running daemon has.
std::string RenderDaemon(const DaemonStatus& status, const history::Timeline& timeline, std::size_t series);

// The usual process metrics, as of now.
std::string RenderProcess();

}  // namespace tcid::metrics
