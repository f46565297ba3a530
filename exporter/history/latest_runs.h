#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/peers.h"
#include "history/timeline.h"

namespace tcid::history {

// One stream's run in a LatestRuns, beside the runs of the same suite on other hardware. Models are named by their
// index. Findings are loaded when first asked for, which may throw StoreError.
class RunView {
 public:
  RunView(const Timeline& timeline, const Stream& stream, const PastRun& run)
      : timeline_(timeline), stream_(stream), run_(run) {}

  const Stream& stream() const { return stream_; }
  const PastRun& run() const { return run_; }
  const analysis::RunSummary& summary() const { return *run_.summary; }
  const FindingsCache::Models& models() const;
  const std::vector<analysis::ModelTests>& tests() const;
  std::optional<std::size_t> FindModel(std::string_view name) const;

  // These take the other hardware into account.
  analysis::Incomplete Completeness(std::size_t model) const;
  int IncompleteModels(analysis::Scope scope) const;
  std::vector<bool> HardwareOnly(std::size_t model) const;  // In step with the model's failing tests.
  std::vector<std::string> NeverRun(std::size_t model) const;
  const std::vector<analysis::NoLongerFailing>& NoLongerFailing(std::size_t model) const;

  // How many failing tests of each rank get a series.
  const analysis::PerRank& quota() const { return quota_; }

 private:
  friend class LatestRuns;
  enum class Depth { kCounts, kTests };
  analysis::ModelOnHardware Describe(std::size_t model, Depth depth) const;
  std::vector<analysis::ModelOnHardware> PeersOf(std::size_t model, Depth depth) const;

  const Timeline& timeline_;
  const Stream& stream_;
  const PastRun& run_;
  std::vector<const RunView*> peers_;
  analysis::PerRank quota_{};
  mutable std::shared_ptr<const FindingsCache::Models> models_;
  mutable std::optional<std::vector<analysis::ModelTests>> tests_;
  mutable std::vector<analysis::Incomplete> completeness_;
};

// What /metrics shows at one time: a run for each stream. It must not outlive its timeline, and is not thread-safe.
class LatestRuns {
 public:
  LatestRuns(const Timeline& timeline, Time at);
  explicit LatestRuns(const Timeline& timeline) : LatestRuns(timeline, Time::max()) {}
  LatestRuns(const LatestRuns&) = delete;
  LatestRuns& operator=(const LatestRuns&) = delete;

  const Timeline& timeline() const { return timeline_; }
  const std::deque<RunView>& runs() const { return runs_; }

  // The models that the important names match, and the names that match none.
  std::vector<std::string> ImportantModels() const;
  std::vector<std::string> UnmatchedImportantNames() const;

 private:
  void ShareOutCap();

  const Timeline& timeline_;
  std::deque<RunView> runs_;
};

}  // namespace tcid::history
