#pragma once

#include <span>
#include <string>
#include <vector>

#include "history/latest_runs.h"
#include "results/reported_test.h"

namespace tcid::history {

// A test whose bisection would give an incident its culprit.
struct WantedBisection {
  std::string incident;
  StreamId stream;
  std::string run;  // What the verdict's upload gives as its `run`.
  std::string model;
  std::string id;
  ReportedTest test;  // It has no names if the failure is that of a whole module or package.
  bool passes_alone = false;
  std::string good_commit;  // Either may be empty, if its run named none.
  std::string bad_commit;
};

// One for each open incident of these runs that has a break with no culprit. Those that have not been bisected yet
// come first, and then the most harmful. An incident with a vague cause may have a culprit in each of its models, so
// one test of each of its other models follows at the end. May throw StoreError.
std::vector<WantedBisection> WantedBisections(std::span<const RunView* const> views);

}  // namespace tcid::history
