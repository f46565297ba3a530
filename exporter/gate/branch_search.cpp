#include "gate/branch_search.h"

#include <limits>
#include <set>

#include "gate/stored_runs.h"
#include "runs/load_run.h"

namespace tcid::gate {
namespace {

// Returns how many results the run has.
std::size_t SearchRun(const history::Timeline& timeline, const StoredRun& stored, const history::SearchWords& words,
                      std::vector<FoundOnBranch>& found) {
  const auto keep_texts = timeline.store->KeepTexts();
  runs::JunitNames names;
  const Run run = runs::MergeFiles(stored.stream, stored.files, timeline.config->analysis, *timeline.store, names);
  std::size_t results = 0;
  for (const ModelResult& model : run.models) {
    results += model.results.size();
    for (const TestResult& result : model.results) {
      if (!IsFailing(result.outcome) && !result.flaky) continue;
      FoundOnBranch failure{stored.stream,
                            {stored.run.when.time, stored.files.Commit(), stored.run.Label()},
                            model.name,
                            timeline.texts().Get(result.shown()),
                            timeline.texts().Get(result.message)};
      if (words.AreAll(words.FoundIn(failure.model) | words.FoundIn(failure.test) | words.FoundIn(failure.message))) {
        found.push_back(std::move(failure));
      }
    }
  }
  return results;
}

}  // namespace

BranchSearch SearchBranches(const history::Timeline& timeline, const StreamId& wanted,
                            const history::SearchWords& words) {
  constexpr std::size_t kMostResultsRead = 250'000;
  constexpr std::size_t kCostOfOpeningRun = 1000;  // In results.
  BranchSearch search;
  if (timeline.store == nullptr) return search;
  std::size_t read = 0;
  for (const store::UntrackedBranch& branch : timeline.store->UntrackedBranches(std::numeric_limits<int>::max())) {
    if (!wanted.branch.empty() && branch.name != wanted.branch) continue;
    if (read >= kMostResultsRead) {
      ++search.branches_left_out;
      continue;
    }
    const StoredRuns runs(timeline, branch.name);
    std::set<StreamId> searched;
    for (std::size_t position = runs.all().size(); position-- > 0;) {
      const auto& run = runs.all()[position];
      const StreamId& stream = run.stream;
      const bool is_wanted = (wanted.hardware.empty() || stream.hardware == wanted.hardware) &&
                             (wanted.suite.empty() || stream.suite == wanted.suite);
      if (!is_wanted || (!searched.insert(stream).second && wanted.branch.empty())) continue;
      read += kCostOfOpeningRun + SearchRun(timeline, run, words, search.failures);
    }
  }
  return search;
}

}  // namespace tcid::gate
