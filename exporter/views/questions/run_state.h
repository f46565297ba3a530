#pragma once

#include <string>
#include <vector>

#include "history/latest_runs.h"
#include "views/site/asked.h"

// Whether a stream's latest run can be trusted. The start page, a model's page and the badge all say so.
namespace tcid::views {

// "arriving" or "unreadable" if there is such a newer run, "no results" or "incomplete". Such a word stands in place of
// the failure rate, which would mislead. Otherwise empty.
std::string_view WordInPlaceOfRate(const history::RunView& view);
bool HasNewerRun(const history::RunView& view);

// A sentence for each doubt: a newer run is arriving or unreadable, the next one is overdue, or the run lacks shards,
// files or tests.
std::vector<std::string> DoubtsAbout(const history::RunView& view, Time now);

struct FailureSoFar {
  const std::string* model;
  const analysis::FailingTest* test;
};

// Of the newest run that is arriving after the one that `view` shows, each test once. With `model`, only that one's.
std::vector<FailureSoFar> FailuresOfArrivingRun(const history::RunView& view, std::string_view model);

// Both of the above, each after the name of its hardware.
void ShowDoubts(const Asked& asked, const history::RunView& view, std::string_view model, Section& section);

}  // namespace tcid::views
