#include "history/branch_flakes.h"

#include <algorithm>
#include <optional>
#include <set>

#include "analysis/causes.h"
#include "analysis/mass_failure.h"
#include "results/sorted.h"
#include "runs/load_run.h"
#include "store/packing.h"

namespace tcid::history {

// A change to this layout needs a new kFindingsVersion.
TCID_STORED_FIELDS(BranchFlake, it.model, it.test, it.cause, it.exception, it.is_retry)
TCID_STORED_FIELDS(BranchRun, it.first_arrival, it.last_arrival, it.commit, it.jobs, it.flakes)

namespace {

// Marks the tests that passed in one of the two runs and failed in the other.
void MarkWhatChanged(const Run& before, Run& run, std::set<const TestResult*>& marked) {
  for (ModelResult& job : run.models) {
    const ModelResult* other = FindSorted(before.models, job.name, &ModelResult::name);
    if (other == nullptr) continue;
    for (TestResult& result : job.results) {
      const TestResult* same = FindSorted(other->results, result.test, &TestResult::test);
      if (result.flaky || same == nullptr) continue;
      const auto [better, worse] = std::minmax(result.outcome, same->outcome);
      if (better != Outcome::kPassed || !IsFailing(worse)) continue;
      if (result.outcome == Outcome::kPassed) result.message = same->message;
      result.flaky = true;
      ++job.flaky;
      marked.insert(&result);
    }
  }
}

// `before` is the run before, if that tested the same code.
std::vector<BranchFlake> FlakesOf(Run run, const std::optional<Run>& before, const config::Thresholds& thresholds,
                                  text::Texts& texts) {
  std::set<const TestResult*> changed;
  if (before) MarkWhatChanged(*before, run, changed);
  if (analysis::IsRetriedMassFailure(run, thresholds)) return {};
  std::vector<std::string> models;
  for (const ModelResult& job : run.models) models.push_back(job.name);
  analysis::CauseNamer namer(texts);
  namer.SetModels(std::move(models));
  std::vector<BranchFlake> flakes;
  for (const ModelResult& job : run.models) {
    for (const TestResult& result : job.results) {
      if (!result.flaky) continue;
      const analysis::NamedCause& cause = namer.Of(result.message);
      const bool is_retry = !changed.contains(&result);
      const bool is_unknown = is_retry && result.message == TextId::kEmpty;
      flakes.push_back({job.name, texts.Get(result.shown()), is_unknown ? analysis::kAnyCause : cause.signature,
                        cause.exception, is_retry});
    }
  }
  return flakes;
}

// A pull request is tested merged into its base, so that must be the same too.
bool TestTheSameCode(const StreamId& stream, const RunRow& first, const RunRow& second, runs::Sources sources,
                     store::Store& store) {
  const runs::RunFiles one = runs::LoadFiles(stream, first, sources, store);
  const runs::RunFiles other = runs::LoadFiles(stream, second, sources, store);
  return !one.Commit().empty() && one.Commit() == other.Commit() &&
         one.StatedText(&StatedPlace::base_commit) == other.StatedText(&StatedPlace::base_commit);
}

BranchRun Outline(const StreamId& stream, const runs::OrderedRun& run, runs::Sources sources, store::Store& store) {
  const RunOutline& outline = run.row->outline;
  const runs::RunFiles files = runs::LoadFiles(stream, *run.row, sources, store);
  const std::set<std::string> jobs = files.Jobs();
  return {.first_arrival = outline.arrived_live ? outline.first_arrival : run.when.time,
          .last_arrival = outline.arrived_live ? outline.last_arrival : run.when.time,
          .commit = files.Commit().empty() ? run.Label() : files.Commit(),
          .jobs = {jobs.begin(), jobs.end()}};
}

using FoundFlakes = std::vector<store::FlakesOfRun>;

void SearchStream(const StreamId& stream, const runs::RunOrder& order, const std::set<std::int64_t>& wanted,
                  const config::Config& config, store::Store& store, FoundFlakes& found) {
  runs::JunitNames names;
  for (std::size_t index = 0; index < order.runs.size(); ++index) {
    const runs::OrderedRun& run = order.runs[index];
    const runs::OrderedRun* last = index == 0 ? nullptr : &order.runs[index - 1];
    if (!wanted.contains(run.row->number) && (last == nullptr || !wanted.contains(last->row->number))) continue;
    const auto keep_texts = store.KeepTexts();
    std::optional<Run> before;
    if (last != nullptr && TestTheSameCode(stream, *last->row, *run.row, config.sources, store)) {
      before = runs::LoadRun(stream, *last, config, store, names);
    }
    BranchRun searched = Outline(stream, run, config.sources, store);
    searched.flakes =
        FlakesOf(runs::LoadRun(stream, run, config, store, names), before, config.analysis.thresholds, store.texts());
    found.push_back({run.row->number, stream, run.when.time, store::Pack(searched)});
  }
}

}  // namespace

BranchRuns UpdateBranchRuns(BranchRuns known, const config::Config& config, store::Store& store, Time now,
                            const std::stop_token& stop) {
  const auto wanted_by_branch = store.RunsNotSearchedForFlakes();
  for (const auto& [branch, wanted] : wanted_by_branch) {
    if (stop.stop_requested()) return known;
    FoundFlakes found;
    for (const std::int64_t run : wanted) found.push_back({.run = run});  // Some are in no order, such as copies.
    for (auto& [stream, rows] : store.UntrackedRuns(branch)) {
      SearchStream(stream, runs::OrderRuns(rows, config.sources, now), wanted, config, store, found);
    }
    store.WriteRuns([&found](store::RunWriter& writer) {
      for (const store::FlakesOfRun& run : found) writer.SaveFlakes(run);
    });
  }
  if (known && wanted_by_branch.empty() && known->size() == store.CountUntrackedRuns()) return known;
  auto all = std::make_shared<std::vector<BranchRun>>();
  for (const store::FlakesOfRun& run : store.FlakesOfUntrackedRuns()) {
    BranchRun& added =
        all->emplace_back(run.packed.empty() ? BranchRun{.first_arrival = Time::max(), .last_arrival = Time::max()}
                                             : store::Unpack<BranchRun>(run.packed));
    std::tie(added.stream, added.time) = std::tie(run.stream, run.time);
  }
  return all;
}

}  // namespace tcid::history
