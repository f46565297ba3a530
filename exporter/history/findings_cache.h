#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/assess.h"
#include "store/store.h"

namespace tcid::history {

// A hash of a run, of every run before it in its stream, and of the settings. Equal keys mean equal findings.
using RunKey = std::uint64_t;

// The findings of past runs, kept in the store so that a restart or a new drop need not work them out again.
// Summaries stay in memory, models do as far as a budget allows, and tests are read each time.
// What the store cannot take stays in memory. Thread-safe. Reading may throw StoreError.
class FindingsCache {
 public:
  using Models = std::vector<analysis::ModelFindings>;

  // The store must outlive the cache.
  explicit FindingsCache(store::Store& store);

  void Add(RunKey key, const analysis::Findings& findings);
  // The state after that run, from which the analysis can go on.
  void AddCheckpoint(RunKey key, const analysis::AnalysisState& state);

  bool Has(RunKey key);
  std::shared_ptr<const analysis::RunSummary> SummaryOf(RunKey key);
  std::shared_ptr<const Models> ModelsOf(RunKey key);
  std::vector<analysis::ModelTests> TestsOf(RunKey key);
  std::optional<analysis::AnalysisState> CheckpointOf(RunKey key);

  // Writes what was added, and drops all but these runs and checkpoints. Throws StoreError if the store is full.
  void Save(const std::set<RunKey>& runs, const std::set<RunKey>& checkpoints);

 private:
  void Put(const std::map<store::CacheKey, std::string>& parts);
  std::string Get(store::CacheKey key);
  void Flush(const std::vector<store::CacheKey>& removed);

  store::Store& store_;
  std::mutex mutex_;
  std::set<store::CacheKey> known_;  // In the store, or unsaved.
  std::map<store::CacheKey, std::string> unsaved_;
  std::size_t bytes_since_flush_ = 0;
  std::unordered_map<RunKey, std::shared_ptr<const analysis::RunSummary>> summaries_;
  std::unordered_map<RunKey, std::shared_ptr<const Models>> models_;
  std::size_t cached_models_ = 0;
};

}  // namespace tcid::history
