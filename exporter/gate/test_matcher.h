#pragma once

#include <string>
#include <vector>

#include "gate/baseline.h"
#include "results/run.h"

namespace tcid::gate {

// A test that passed or failed in the run that is judged, with its GPU modes merged.
struct MatchedTest {
  struct InBaseline {
    const std::string* id;
    const BaselineTest* test;
  };

  std::string id;
  TestResult result;
  std::vector<InBaseline> matches;  // The test with this very id if there is one, or else each that it may stand for.
};

// Finds a run's tests in the baseline, where their ids may differ as they do from one run of a stream to the next. A
// model that a path names is not in the file, so a test of a model that is new is looked for in those that are gone.
// The result is in step with the run's models, and points into the baseline.
std::vector<std::vector<MatchedTest>> MatchTests(const Run& run, text::Texts& texts, const Baseline& baseline);

// Of a test that may stand for several cells of a matrix, keeps those whose words are all in the job's name, if any
// are.
void KeepCellsOf(std::string_view job, std::vector<MatchedTest>& tests);

}  // namespace tcid::gate
