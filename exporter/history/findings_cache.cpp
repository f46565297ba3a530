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
TCID_STORED_FIELDS(RunSummary, it.id, it.time, it.info, it.ids, it.has_important_models, it.scopes, it.broken_models,
                   it.mass_failure, it.suspect_files, it.present_models, it.vanished_models, it.failing_tests)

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

}  // namespace

FindingsCache::FindingsCache(store::Store& store) : store_(store) {
  const std::vector<store::CacheKey> keys = store.CacheKeys();
  known_.insert(keys.begin(), keys.end());
}

void FindingsCache::Add(RunKey key, const analysis::Findings& findings) {
  Put({{{key, kSummaryPart}, store::Pack(findings.summary)},
       {{key, kModelsPart}, store::Pack(findings.models)},
       {{key, kTestsPart}, store::Pack(findings.tests)}});
}

void FindingsCache::AddCheckpoint(RunKey key, const analysis::AnalysisState& state) {
  Put({{{key, kCheckpointPart}, store::Pack(state)}});
}

bool FindingsCache::Has(RunKey key) {
  const std::scoped_lock lock(mutex_);
  return known_.contains({key, kSummaryPart});
}

std::shared_ptr<const analysis::RunSummary> FindingsCache::SummaryOf(RunKey key) {
  const std::scoped_lock lock(mutex_);
  auto& summary = summaries_[key];
  if (!summary) {
    summary =
        std::make_shared<const analysis::RunSummary>(store::Unpack<analysis::RunSummary>(Get({key, kSummaryPart})));
  }
  return summary;
}

std::shared_ptr<const FindingsCache::Models> FindingsCache::ModelsOf(RunKey key) {
  const std::scoped_lock lock(mutex_);
  if (const auto cached = models_.find(key); cached != models_.end()) return cached->second;
  auto models = std::make_shared<const Models>(store::Unpack<Models>(Get({key, kModelsPart})));
  // Any will do: reads sweep through history, and evicting the oldest would make every one of them miss.
  while (!models_.empty() && cached_models_ + models->size() > kMostCachedModels) {
    cached_models_ -= models_.begin()->second->size();
    models_.erase(models_.begin());
  }
  cached_models_ += models->size();
  return models_[key] = models;
}

std::vector<analysis::ModelTests> FindingsCache::TestsOf(RunKey key) {
  std::unique_lock lock(mutex_);
  const std::string packed = Get({key, kTestsPart});
  lock.unlock();
  return store::Unpack<std::vector<analysis::ModelTests>>(packed);
}

std::optional<analysis::AnalysisState> FindingsCache::CheckpointOf(RunKey key) {
  const std::scoped_lock lock(mutex_);
  if (!known_.contains({key, kCheckpointPart})) return std::nullopt;
  return store::Unpack<analysis::AnalysisState>(Get({key, kCheckpointPart}));
}

void FindingsCache::Save(const std::set<RunKey>& runs, const std::set<RunKey>& checkpoints) {
  const std::scoped_lock lock(mutex_);
  std::vector<store::CacheKey> stale;
  for (const store::CacheKey& key : known_) {
    if (!(key.part == kCheckpointPart ? checkpoints : runs).contains(key.key)) stale.push_back(key);
  }
  for (const store::CacheKey& key : stale) {
    if (unsaved_.erase(key) > 0) known_.erase(key);
    if (key.part == kSummaryPart) summaries_.erase(key.key);
    if (const auto cached = models_.find(key.key); key.part == kModelsPart && cached != models_.end()) {
      cached_models_ -= cached->second->size();
      models_.erase(cached);
    }
  }
  Flush(stale);
}

void FindingsCache::Put(const std::map<store::CacheKey, std::string>& parts) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [key, packed] : parts) {
    if (!known_.insert(key).second) continue;
    bytes_since_flush_ += packed.size();
    unsaved_[key] = packed;
  }
  try {
    if (bytes_since_flush_ >= kFlushBytes) Flush({});
  } catch (const store::StoreError&) {
    // They stay in memory, and Save tries again and reports it.
  }
}

std::string FindingsCache::Get(store::CacheKey key) {
  const auto unsaved = unsaved_.find(key);
  return unsaved == unsaved_.end() ? store_.LoadCached(key) : unsaved->second;
}

void FindingsCache::Flush(const std::vector<store::CacheKey>& removed) {
  bytes_since_flush_ = 0;
  if (!store_.writable() || (unsaved_.empty() && removed.empty())) return;
  store_.UpdateCache(unsaved_, removed);
  unsaved_.clear();
  for (const store::CacheKey& key : removed) known_.erase(key);
}

}  // namespace tcid::history
