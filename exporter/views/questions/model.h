#pragma once

#include "views/questions/summary.h"

// How has this model done? model.cpp works it out, and model_document.cpp shows it.
namespace tcid::views {

struct ModelInRun {
  history::RunInStream place;
  std::optional<analysis::ModelFindings> findings;  // Empty if the run does not have the model.
};

// How many runs the grid of a model's tests goes back.
inline constexpr std::size_t kGridRuns = 30;

struct GridRow {
  std::string test;
  std::vector<TestResult> results;  // Oldest first, with the GPU modes merged.
};

// Of one hardware and suite, up to the run that is shown.
struct ModelHistory {
  const history::RunView* view;
  std::vector<ModelInRun> runs;  // Oldest first.
  Listed<GridRow> grid;          // The tests that failed in any of the grid's runs. The one that failed last is first.
  // Of those that fail now, with their results. The regressions and the newest are first.
  Listed<GridRow> failing;
};

struct ModelAnswer {
  Summary summary;
  std::vector<ModelHistory> histories;  // For each hardware and suite that has had the model lately.
};

Document ShowModel(const Asked& asked, const ModelAnswer& answer);

}  // namespace tcid::views
