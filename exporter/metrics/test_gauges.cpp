// Gauges that are made from the names of tests.

#include <fmt/core.h>

#include <map>
#include <set>

#include "history/alerts.h"
#include "history/triage/owners.h"
#include "metrics/gauges.h"
#include "results/limits.h"
#include "text/strings.h"

namespace tcid::metrics {
namespace {

using analysis::FailingTest;
using history::RunView;

struct ListedTest {
  std::size_t model_index;
  std::size_t test_index;
  const FailingTest& test;
  Label model;
  Label name;
  Label mode;
};

// Visits the failing tests that fit under the cap.
template <typename Visit>
void EachListedTest(const RunView& view, const Visit& visit) {
  analysis::PerRank quota = view.quota();
  if (quota == analysis::PerRank{}) return;
  for (std::size_t index = 0; index < view.models().size(); ++index) {
    const analysis::ModelFindings& model = view.models()[index];
    const std::vector<FailingTest>& failing = view.tests()[index].failing;
    for (std::size_t position = 0; position < failing.size(); ++position) {
      const FailingTest& test = failing[position];
      if (quota.at(RankOf(model, test))-- <= 0) continue;
      const std::string label = TestLabel(test.test);
      visit(ListedTest{index, position, test, {"model", model.model}, {"test", label}, {"gpu_mode", Name(test.mode)}});
    }
  }
}

void FailingSince(const RunView& view, Sink& sink) {
  // While a first import runs, a test's past is not loaded. That it fails, and why, is known all the same.
  const bool knows_past = !view.stream().findings_pending;
  EachListedTest(view, [&](const ListedTest& it) {
    history::Owners owners = history::OwnersOfTest(view.latest().timeline().config->alerting,
                                                   view.models()[it.model_index].model, it.test.test, it.test.file);
    if (owners.empty()) owners.emplace();
    for (const std::string& owner : owners) {
      sink.Add({it.model,
                it.name,
                it.mode,
                {"status", Name(it.test.status)},
                {"state", knows_past ? Name(view.StateOf(it.model_index, it.test)) : ""},
                {"cause", Name(it.test.cause)},
                {"owner", owner}},
               UnixSeconds(knows_past ? it.test.first_bad->time : view.summary().time));
    }
  });
}

void FailingLastGood(const RunView& view, Sink& sink) {
  EachListedTest(view, [&](const ListedTest& it) {
    if (it.test.last_good) sink.Add({it.model, it.name, it.mode}, UnixSeconds(it.test.last_good->time));
  });
}

void FailingKnownIssue(const RunView& view, Sink& sink) {
  EachListedTest(view, [&](const ListedTest& it) {
    sink.AddIfAny({it.model, it.name, it.mode}, it.test.known_issue ? 1 : 0);
  });
}

void FailingHardwareOnly(const RunView& view, Sink& sink) {
  std::map<std::size_t, std::vector<bool>> by_model;
  EachListedTest(view, [&](const ListedTest& it) {
    std::vector<bool>& only_here = by_model[it.model_index];
    if (only_here.empty()) only_here = view.HardwareOnly(it.model_index);
    sink.AddIfAny({it.model, it.name, it.mode}, only_here[it.test_index] ? 1 : 0);
  });
}

template <void (*Emit)(const RunView&, std::size_t, Label, Sink&)>
void EachModelsTests(const RunView& view, Sink& sink) {
  for (std::size_t index = 0; index < view.models().size(); ++index) {
    Emit(view, index, {"model", view.models()[index].model}, sink);
  }
}

void FailingTests(const RunView& view, std::size_t index, Label model, Sink& sink) {
  std::map<std::pair<analysis::State, Cause>, int> counts;
  for (const FailingTest* test : analysis::EachTestOnce(view.tests()[index].failing)) {
    ++counts[{view.StateOf(index, *test), test->cause}];
  }
  for (const auto& [kind, count] : counts) {
    sink.Add({model, {"state", Name(kind.first)}, {"cause", Name(kind.second)}}, count);
  }
}

void NoLongerFailingTests(const RunView& view, std::size_t index, Label model, Sink& sink) {
  std::map<analysis::Resolution, int> counts;
  for (const analysis::NoLongerFailing& test : view.NoLongerFailing(index)) ++counts[test.resolution];
  for (const auto& [resolution, count] : counts) sink.Add({model, {"outcome", Name(resolution)}}, count);
}

void HardwareOnlyTests(const RunView& view, std::size_t index, Label model, Sink& sink) {
  const std::vector<bool> only_here = view.HardwareOnly(index);
  std::set<std::string_view> tests;
  for (std::size_t position = 0; position < only_here.size(); ++position) {
    if (only_here[position]) tests.insert(view.tests()[index].failing[position].test);
  }
  sink.AddIfAny({model}, static_cast<double>(tests.size()));
}

void NeverRunTests(const RunView& view, std::size_t index, Label model, Sink& sink) {
  sink.AddIfAny({model}, static_cast<double>(view.NeverRun(index).size()));
}

}  // namespace

// The hash keeps ids apart that differ only in the part which is cut out.
std::string TestLabel(const std::string& id) {
  constexpr std::size_t kRoomForHash = 24;
  if (id.size() <= kMaxLabelBytes) return id;
  return fmt::format("{} #{:016x}", text::Abridge(id, kMaxLabelBytes - kRoomForHash), text::Fingerprint(id));
}

std::vector<Gauge> TestGauges() {
  return {
      {"tcid_failing_test_since_timestamp_seconds", "When a failing test's present streak began.",
       DependsOn::kOtherStreams, FailingSince},
      {"tcid_failing_test_last_good_timestamp_seconds", "Time of the last run in which a failing test did not fail.",
       DependsOn::kEverything, FailingLastGood},
      {"tcid_failing_test_hardware_only", "1 if a failing test fails on no other hardware.", DependsOn::kEverything,
       FailingHardwareOnly},
      {"tcid_failing_test_known_issue", "1 if a known issue covers a failing test.", DependsOn::kOtherStreams,
       FailingKnownIssue},
      {"tcid_model_failing_tests", "Named failing tests, each once whatever its GPU modes.", DependsOn::kEverything,
       EachModelsTests<FailingTests>},
      {"tcid_model_no_longer_failing_tests", "Tests that left the failures in this run.", DependsOn::kEverything,
       EachModelsTests<NoLongerFailingTests>},
      {"tcid_model_hardware_only_tests", "Tests that fail on this hardware and on no other.", DependsOn::kEverything,
       EachModelsTests<HardwareOnlyTests>},
      {"tcid_model_never_run_tests", "Named skips that run on no other hardware either.", DependsOn::kOtherStreams,
       EachModelsTests<NeverRunTests>},
  };
}

}  // namespace tcid::metrics
