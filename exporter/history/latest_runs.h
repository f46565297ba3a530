#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/peers.h"
#include "history/flakiness.h"
#include "history/incident_ids.h"
#include "history/timeline.h"

namespace tcid::history {

class LatestRuns;

// One stream's run among the latest runs, with what comparing it with other hardware shows. Models are named by index.
// Findings are loaded when first asked for, which may throw StoreError.
class RunView {
 public:
  RunView(const LatestRuns& latest, const Stream& stream, const PastRun& run);

  const LatestRuns& latest() const { return latest_; }
  const Stream& stream() const { return stream_; }
  const PastRun& run() const { return run_; }
  const analysis::RunSummary& summary() const { return *run_.summary; }
  const StoredFindings::Models& models() const;
  const std::vector<analysis::ModelTests>& tests() const;
  // When the next run is overdue. Empty if none is expected.
  std::optional<Time> next_due() const { return next_due_; }
  std::optional<std::size_t> FindModel(std::string_view name) const;

  // Whether this very run is still arriving, which only a stream's first run can be.
  bool IsArriving() const { return stream_.IsArriving(run_); }
  // The newest run that is arriving after the stream's last, or null. It is compared with no other hardware.
  const RunView* ArrivingAfter() const;

  // These take the other hardware into account.
  analysis::Incomplete Completeness(std::size_t model) const;
  Time IncompleteSince(std::size_t model) const;
  int IncompleteModels(analysis::Scope scope) const;
  std::vector<bool> HardwareOnly(std::size_t model) const;  // In step with the model's failing tests.
  std::vector<ShownId> NeverRun(std::size_t model) const;   // The named skips that every other hardware skips too.
  const std::vector<analysis::NoLongerFailing>& NoLongerFailing(std::size_t model) const;
  bool IsFlaky(std::size_t model, const analysis::FailingTest& test) const;  // With the cause that it has now.
  bool IsFlaky(std::size_t model, const analysis::Break& broken) const;      // All its tests are.
  analysis::State StateOf(std::size_t model, const analysis::FailingTest& test) const;

  // How many failing tests of each rank get a series.
  const analysis::PerRank& quota() const { return quota_; }

 private:
  friend class LatestRuns;
  enum class Depth { kCounts, kTests };
  analysis::ModelOnHardware Describe(std::size_t model, Depth depth) const;
  std::vector<analysis::ModelOnHardware> PeersOf(std::size_t model, Depth depth) const;

  void LoadTests() const;
  void DropConfirmedFlakes() const;
  analysis::PerRank FailingTestsByRank() const;
  std::vector<ShownId> SkippedTests(std::size_t model) const;  // Sorted. Only JUnit and the like count.
  const analysis::Completeness& CompletenessOf(std::size_t model) const;

  const LatestRuns& latest_;
  const Timeline& timeline_;
  const Stream& stream_;
  const PastRun& run_;
  std::vector<const RunView*> peers_;
  std::optional<Time> next_due_;
  analysis::PerRank quota_{};
  mutable std::unique_ptr<RunView> arriving_;
  mutable std::shared_ptr<const StoredFindings::Models> models_;
  mutable std::optional<std::vector<analysis::ModelTests>> tests_;
  mutable std::optional<RunResults> results_;
  mutable std::vector<analysis::Completeness> completeness_;
};

// What /metrics shows of one branch at one time: a run for each of its streams. Other branches have a say
// only in which tests are flaky. It must not outlive its timeline, and is not thread-safe.
class LatestRuns {
 public:
  LatestRuns(const Timeline& timeline, Time at, std::string branch = "");
  explicit LatestRuns(const Timeline& timeline) : LatestRuns(timeline, Time::max()) {}
  LatestRuns(const LatestRuns&) = delete;
  LatestRuns& operator=(const LatestRuns&) = delete;

  const Timeline& timeline() const { return timeline_; }
  const std::string& branch() const { return branch_; }  // Empty for the default branch.
  const std::deque<RunView>& runs() const { return runs_; }
  Time at() const { return at_; }

  // These are worked out when first asked for.
  IncidentIds& incident_ids() const;
  const Flakiness& FlakinessOf(const std::string& suite) const;
  // Whether other branches have gone on for `branch_quiet_after` without this one. The default branch is never quiet.
  bool is_quiet() const { return is_quiet_; }

  // The models that the important names match, and the names that match none.
  std::vector<std::string> ImportantModels() const;
  std::vector<std::string> UnmatchedImportantNames() const;
  // The positions, in the configuration, of the known issues that have covered nothing lately and are active.
  std::vector<std::size_t> UnmatchedKnownIssues() const;

 private:
  void ShareOutCap();

  const Timeline& timeline_;
  const Time at_;
  const std::string branch_;
  std::deque<RunView> runs_;
  bool is_quiet_ = false;
  mutable std::optional<IncidentIds> incident_ids_;
  mutable std::map<std::string, Flakiness> flakiness_;  // By suite.
};

// All that /metrics shows at one time: the default branch first, and then each tracked branch that is not quiet.
std::deque<LatestRuns> LatestOfEachBranch(const Timeline& timeline, Time at = Time::max());

}  // namespace tcid::history
