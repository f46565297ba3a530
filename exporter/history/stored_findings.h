#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/assess.h"
#include "store/store.h"

namespace tcid::history {

// Raise it when a change to the code gives the same files other runs or findings, or changes how those are packed. A
// store then works all of them out again from its files, as it does for every new release.
inline constexpr int kFindingsVersion = 5;

// Names what one analysis of one run found, which never changes. A run that is analysed again gets a new one.
using FindingsId = std::int64_t;

decltype(store::AnalysedRun::parts) PackFindings(const analysis::Findings& findings, const RunResults& results);
std::string PackState(const analysis::AnalysisState& state);

// Reads the findings of runs. Summaries stay in memory, and models do as far as a budget allows.
// Thread-safe. Any method may throw StoreError.
class StoredFindings {
 public:
  using Models = std::vector<analysis::ModelFindings>;
  using JobLinks = std::map<TextId, PerMode<std::string>>;  // By model. Only the transformers files have any.
  enum class Times { kWithout, kWith };

  // The store must outlive it.
  explicit StoredFindings(store::Store& store) : store_(store) {}

  // Valid until the findings are deleted.
  const analysis::RunSummary& SummaryOf(FindingsId id);
  std::shared_ptr<const Models> ModelsOf(FindingsId id);
  std::vector<analysis::ModelTests> TestsOf(FindingsId id);
  analysis::Rankings RankingsOf(FindingsId id);
  std::vector<analysis::EndedBreak> EndedBreaksOf(FindingsId id);
  std::optional<analysis::AnalysisState> StateAfter(FindingsId id);  // Only some runs keep theirs.
  JobLinks JobLinksOf(FindingsId id);

  RunResults ResultsOf(FindingsId id, Times times);
  // Quicker than one by one. It visits them in the order given.
  void ForEachResults(std::span<const FindingsId> ids, Times times,
                      const std::function<void(const RunResults&)>& visit);
  // For a TestHistory. The last `timed` of the runs get their times.
  std::vector<analysis::TestHistory::PastResults> PastResultsOf(std::span<const FindingsId> ids, std::size_t timed);

  // Call only when no timeline has findings that their run has given up.
  void DeleteUnused();

 private:
  std::string Load(FindingsId id, store::FindingsPart part);

  store::Store& store_;
  std::mutex mutex_;  // Never held while the store is used, so that a reader waits for no write.
  std::unordered_map<FindingsId, analysis::RunSummary> summaries_;
  std::unordered_map<FindingsId, std::shared_ptr<const Models>> models_;
  std::size_t models_in_memory_ = 0;
};

// Points to a run's summary, which is loaded when it is first used. That may throw StoreError.
class SummaryRef {
 public:
  SummaryRef(StoredFindings& findings, FindingsId id) : findings_(&findings), id_(id) {}

  const analysis::RunSummary& operator*() const { return findings_->SummaryOf(id_); }
  const analysis::RunSummary* operator->() const { return &**this; }

 private:
  StoredFindings* findings_;
  FindingsId id_;
};

}  // namespace tcid::history
