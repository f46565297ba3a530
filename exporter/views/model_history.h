#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "history/questions/past_results.h"
#include "views/site/paging.h"
#include "views/summary.h"

// How has this model done?
namespace tcid::views {

struct ModelInRun {
  const history::PastRun* run;
  std::string when;
  std::optional<analysis::ModelFindings> findings;  // Empty if the run does not have the model.
};

struct GridRow {
  std::string test;
  std::vector<TestResult> results;  // One for each of the grid's runs.
};

// Of one hardware and suite, up to the run that is shown.
struct ModelHistory {
  const history::RunView* view;
  std::vector<ModelInRun> runs;  // Oldest first.
  std::size_t failed_tests = 0;  // In any of the grid's runs.
  std::vector<GridRow> grid;     // One page of those tests. The one that failed last comes first.

  std::span<const ModelInRun> GridRuns() const;  // The last 30 of `runs`.
};

struct ModelAnswer {
  Summary summary;
  std::vector<ModelHistory> histories;  // For each hardware and suite that has had the model lately.
  Paging paging;                        // Of every grid. Its total is that of the longest.
};

// The model is named by the end of the path, or by the parameter `name` if the path cannot hold it.
OrRefusal<ModelAnswer> AnswerModel(const Request& request);

}  // namespace tcid::views
