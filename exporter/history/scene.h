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

// One lane's run in a Scene, beside the runs of the same suite on other hardware. Models are named by their index.
// Findings are loaded when first asked for, which may throw StoreError.
class RunView {
 public:
  RunView(const Timeline& timeline, const Lane& lane, const PastRun& run)
      : timeline_(timeline), lane_(lane), run_(run) {}

  const Lane& lane() const { return lane_; }
  const PastRun& run() const { return run_; }
  const analysis::Headline& headline() const { return *run_.headline; }
  const Archive::Models& models() const;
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
  friend class Scene;
  enum class Depth { kCounts, kTests };
  analysis::ModelOnHardware Describe(std::size_t model, Depth depth) const;
  std::vector<analysis::ModelOnHardware> PeersOf(std::size_t model, Depth depth) const;

  const Timeline& timeline_;
  const Lane& lane_;
  const PastRun& run_;
  std::vector<const RunView*> peers_;
  analysis::PerRank quota_{};
  mutable std::shared_ptr<const Archive::Models> models_;
  mutable std::optional<std::vector<analysis::ModelTests>> tests_;
  mutable std::vector<analysis::Incomplete> completeness_;
};

// What /metrics shows at one time: a run for each lane. It must not outlive its timeline, and is not thread-safe.
class Scene {
 public:
  Scene(const Timeline& timeline, Time at);
  explicit Scene(const Timeline& timeline) : Scene(timeline, Time::max()) {}
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;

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
