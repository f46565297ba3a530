#pragma once

#include <string>
#include <vector>

#include "history/latest_runs.h"
#include "results/reported_test.h"

namespace tcid::history {

// A test whose bisection would give an incident its culprit.
struct WantedBisection {
  std::string incident;
  std::string suite;
  std::string run;  // What the verdict's upload gives as its `run`.
  std::string model;
  std::string id;
  ReportedTest test;  // It has no names if the failure is that of a whole module or package.
  bool passes_alone = false;
  std::string good_commit;  // Either may be empty, if its run named none.
  std::string bad_commit;
};

// One for each open incident of this hardware that has no culprit. Those that have not been bisected yet come first,
// and then the most harmful. An empty suite stands for all. May throw StoreError.
std::vector<WantedBisection> WantedBisections(const LatestRuns& latest, const std::string& hardware,
                                              const std::string& suite);

}  // namespace tcid::history
