#include "history/findings_cache.h"

#include "store/packing.h"

// These layouts may change freely: a run's key covers this file, so findings in an old layout are never looked up.
namespace tcid::analysis {

TCID_STORED_FIELDS(RunMark, it.time, it.commit)
TCID_STORED_FIELDS(FailingTest, it.test, it.mode, it.status, it.state, it.cause, it.message, it.first_bad, it.last_good,
                   it.recent, it.regressed, it.known_issue)
TCID_STORED_FIELDS(NoLongerFailing, it.test, it.resolution)
TCID_STORED_FIELDS(ModelTests, it.failing, it.no_longer_failing, it.skipped, it.links, it.names_errors)
TCID_STORED_FIELDS(ModelFindings, it.model, it.counts, it.by_mode, it.seconds, it.skips, it.incomplete, it.important,
                   it.known_issue, it.regressed_tests, it.skip_jump_tests, it.flaky_tests, it.steady_runs)
TCID_STORED_FIELDS(RateComparison, it.baseline, it.change, it.failures)
TCID_STORED_FIELDS(ScopeFindings, it.counts, it.models, it.comparison, it.jump)
TCID_STORED_FIELDS(RunSummary, it.id, it.time, it.info, it.job_url, it.ids, it.has_important_models, it.scopes,
                   it.broken_models, it.mass_failure, it.suspect_files, it.present_models, it.vanished_models,
                   it.failing_tests)

TCID_STORED_FIELDS(SizeHistory, it.normal, it.last, it.steady_runs, it.missing_runs, it.short_runs, it.skip_jump_runs,
                   it.skip_jump_tests, it.empty_runs, it.error_jump_runs, it.error_jump_tests)
TCID_STORED_FIELDS(TestHistory, it.test, it.mode, it.status, it.outcomes, it.last_good, it.first_bad, it.may_regress,
                   it.known_issue, it.suspect_runs, it.regressed_runs)
TCID_STORED_FIELDS(ModeHistory, it.outcomes, it.last_complete)
TCID_STORED_FIELDS(TestsHistory, it.tests, it.modes, it.skipped, it.had_unnamed_errors)
TCID_STORED_FIELDS(ModelState, it.size, it.tests)
TCID_STORED_FIELDS(RateTerm, it.model, it.failing, it.ran)
TCID_STORED_FIELDS(RateHistory, it.baseline, it.during_jump, it.jump_runs)
TCID_STORED_FIELDS(AnalysisState, it.models, it.rates, it.gpu_name, it.mass_failure_runs)

}  // namespace tcid::analysis

namespace tcid::history {
namespace {

enum Part { kSummaryPart, kModelsPart, kTestsPart, kCheckpointPart };

constexpr std::size_t kFlushBytes = 4 << 20;
constexpr std::size_t kMostCachedModels = 100'000;  // About 16 MB: three months of 520 models on two hardwares.

template <typename T>
std::shared_ptr<const std::string> Shared(const T& value) {
  return std::make_shared<const std::string>(store::Pack(value));
}

}  // namespace

std::string PackState(const analysis::AnalysisState& state) { return store::Pack(state); }
analysis::AnalysisState UnpackState(std::string_view packed) { return store::Unpack<analysis::AnalysisState>(packed); }

std::array<store::CacheKey, 3> FindingsCache::EntriesOf(RunKey key) {
  return {{{key, kSummaryPart}, {key, kModelsPart}, {key, kTestsPart}}};
}

store::CacheKey FindingsCache::CheckpointEntryOf(RunKey key) { return {key, kCheckpointPart}; }

void FindingsCache::Add(RunKey key, const analysis::Findings& findings) {
  Put({{{key, kSummaryPart}, Shared(findings.summary)},
       {{key, kModelsPart}, Shared(findings.models)},
       {{key, kTestsPart}, Shared(findings.tests)}});
}

void FindingsCache::AddCheckpoint(RunKey key, const analysis::AnalysisState& state) {
  Put({{{key, kCheckpointPart}, Shared(state)}});
}

const analysis::RunSummary& FindingsCache::SummaryOf(RunKey key) {
  std::unique_lock lock(mutex_);
  if (const auto cached = summaries_.find(key); cached != summaries_.end()) return cached->second;
  lock.unlock();
  auto summary = store::Unpack<analysis::RunSummary>(Get({key, kSummaryPart}));
  lock.lock();
  return summaries_.try_emplace(key, std::move(summary)).first->second;
}

std::shared_ptr<const FindingsCache::Models> FindingsCache::ModelsOf(RunKey key) {
  std::unique_lock lock(mutex_);
  if (const auto cached = models_.find(key); cached != models_.end()) return cached->second;
  lock.unlock();
  auto models = std::make_shared<const Models>(store::Unpack<Models>(Get({key, kModelsPart})));
  lock.lock();
  // Evicts arbitrary runs. Reads sweep through the history, so evicting the least recently used would miss every time.
  while (!models_.empty() && cached_models_ + models->size() > kMostCachedModels) {
    cached_models_ -= models_.begin()->second->size();
    models_.erase(models_.begin());
  }
  if (models_.try_emplace(key, models).second) cached_models_ += models->size();
  return models;
}

std::vector<analysis::ModelTests> FindingsCache::TestsOf(RunKey key) {
  return store::Unpack<std::vector<analysis::ModelTests>>(Get({key, kTestsPart}));
}

std::optional<analysis::AnalysisState> FindingsCache::CheckpointOf(RunKey key) {
  const std::optional<std::string> packed = Find({key, kCheckpointPart});
  return packed ? std::optional(UnpackState(*packed)) : std::nullopt;
}

std::set<store::CacheKey> FindingsCache::Entries() {
  const std::vector<store::CacheKey> stored = store_.CacheKeys();
  std::set<store::CacheKey> entries(stored.begin(), stored.end());
  const std::scoped_lock lock(mutex_);
  for (const auto& [key, packed] : unsaved_) entries.insert(key);
  return entries;
}

void FindingsCache::Save() {
  if (saving_ == Saving::kNever) return;
  std::unique_lock lock(mutex_);
  const store::CacheEntries saved = unsaved_;
  bytes_since_save_ = 0;
  lock.unlock();
  if (saved.empty()) return;
  store_.UpdateCache(saved, {});
  lock.lock();
  for (const auto& [key, packed] : saved) unsaved_.erase(key);
}

void FindingsCache::Remove(const std::vector<store::CacheKey>& entries) {
  if (saving_ == Saving::kToStore && !entries.empty()) store_.UpdateCache({}, entries);
  const std::scoped_lock lock(mutex_);
  for (const store::CacheKey& key : entries) {
    unsaved_.erase(key);
    if (key.part == kSummaryPart) summaries_.erase(key.key);
    if (const auto cached = models_.find(key.key); key.part == kModelsPart && cached != models_.end()) {
      cached_models_ -= cached->second->size();
      models_.erase(cached);
    }
  }
}

void FindingsCache::Put(const store::CacheEntries& entries) {
  std::unique_lock lock(mutex_);
  for (const auto& [key, packed] : entries) {
    bytes_since_save_ += packed->size();
    unsaved_[key] = packed;
  }
  if (bytes_since_save_ < kFlushBytes) return;
  lock.unlock();
  try {
    Save();
  } catch (const store::StoreError&) {
    // They stay in memory, and the owner's next Save tries again and reports it.
  }
}

std::optional<std::string> FindingsCache::Find(store::CacheKey key) {
  std::unique_lock lock(mutex_);
  if (const auto unsaved = unsaved_.find(key); unsaved != unsaved_.end()) return *unsaved->second;
  lock.unlock();
  return store_.LoadCached(key);
}

std::string FindingsCache::Get(store::CacheKey key) {
  std::optional<std::string> packed = Find(key);
  if (!packed) throw store::StoreError("the findings of a run are missing");
  return std::move(*packed);
}

}  // namespace tcid::history
