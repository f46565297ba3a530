#pragma once

// The one meaning of flaky, for the list, the gauges, the alerts and the gate: a test is flaky with a cause if it has
// flaked with it on any hardware or branch of its suite. Anything here may throw StoreError.

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "history/timeline.h"

namespace tcid::history {

// The flaky tests of one suite at one time. It must not outlive its timeline.
class Flakiness {
 public:
  Flakiness(const Timeline& timeline, const std::string& suite, Time at);

  bool IsFlaky(const analysis::ModelFindings& model, const analysis::FailingTest& test) const;

  // By the model, id and cause of every one, a message or exception that it has flaked with.
  using NamedCauses = std::map<std::tuple<std::string, std::string, analysis::Signature>, std::string, std::less<>>;
  NamedCauses All() const;

 private:
  text::Texts& texts_;
  std::vector<std::vector<analysis::FlakyCause>> by_stream_;
  NamedCauses on_other_branches_;
};

// The flakiest tests of a stream as of one of its runs. Those of the default branch include the tests that have flaked
// only on branches that are not tracked, up to `at`.
analysis::Ranking<analysis::FlakyTest> FlakiestTests(const Timeline& timeline, const StreamId& stream,
                                                     const PastRun& run, Time at);

}  // namespace tcid::history
