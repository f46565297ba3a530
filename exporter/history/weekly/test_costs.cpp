#include "history/weekly/test_costs.h"

#include <algorithm>
#include <utility>

#include "history/questions/past_results.h"
#include "runs/load_run.h"
#include "sources/cell.h"
#include "text/commits.h"

namespace tcid::history {
namespace {

// The time of the tests of the next few runs' first with the same commit, if there is one.
std::optional<double> SecondsOfRepeat(const Timeline& timeline, const RunList& runs, std::size_t position) {
  constexpr std::size_t kRunsLookedAt = 20;
  const std::string commit = runs[position].summary->Info("commit");
  for (std::size_t at = position + 1; !commit.empty() && at < std::min(runs.size(), position + 1 + kRunsLookedAt);
       ++at) {
    if (!text::AreSameCommit(commit, runs[at].summary->Info("commit"))) continue;
    double seconds = 0;
    const auto models = timeline.findings->ModelsOf(runs[at].findings);
    for (const analysis::ModelFindings& model : *models) seconds += model.seconds.value_or(0);
    return seconds;
  }
  return std::nullopt;
}

// By model and test name. The findings have only the time of the attempt that decided, so the reports are read.
using AttemptSeconds = std::map<std::pair<std::string, TextId>, double>;
AttemptSeconds SecondsOfLaterAttempts(const Timeline& timeline, const Stream& stream, const PastRun& run) {
  store::Store& store = *timeline.store;
  const auto texts_kept = store.KeepTexts();
  const runs::RunFiles all = runs::LoadFiles(stream.id, store.RowOfRun(run.number), timeline.config->sources, store);
  std::map<std::pair<int, int>, runs::RunFiles> attempts;  // By that of the job, and that within the job.
  for (const runs::RunFile& file : all.files) {
    const int retry = sources::Cell(file.place.job).retry;
    if (file.place.attempt > 1 || retry > 0) attempts[{file.place.attempt, retry}].files.push_back(file);
  }
  AttemptSeconds seconds;
  runs::JunitNames names;
  for (const auto& [number, files] : attempts) {
    const Run attempt = runs::MergeFiles(stream.id, files, timeline.config->analysis, store, names);
    for (const ModelResult& model : attempt.models) {
      for (const TestResult& result : model.results)
        seconds[{model.name, result.test.name}] += ToSeconds(result.time).value_or(0);
    }
  }
  return seconds;
}

void AddCostsOfPullRequests(const std::vector<BranchRun>& runs, const StreamId& stream, Period period,
                            std::map<ModelAndId, FlakyCost>& costs) {
  std::int64_t number = 0;  // Below those of the rows.
  for (const BranchRun& run : runs) {
    --number;
    if (!period.Has(run.time) || run.stream.hardware != stream.hardware || run.stream.suite != stream.suite) continue;
    for (const BranchFlake& flake : run.flakes)
      costs[{flake.model, flake.test}] += flake.is_retry ? FlakyCost{.retries = 1} : FlakyCost{.failed_runs = {number}};
  }
}

}  // namespace

double FlakyCost::RerunSeconds() const {
  double seconds = retry_seconds;
  for (const auto& [run, of_run] : repeated_runs) seconds += of_run;
  return seconds;
}

FlakyCost& FlakyCost::operator+=(const FlakyCost& other) {
  failed_runs.insert(other.failed_runs.begin(), other.failed_runs.end());
  repeated_runs.insert(other.repeated_runs.begin(), other.repeated_runs.end());
  retries += other.retries;
  retry_seconds += other.retry_seconds;
  return *this;
}

void AddFlakyCosts(const Timeline& timeline, const Stream& stream, Period period,
                   std::map<ModelAndId, FlakyCost>& costs) {
  if (timeline.branch_runs && stream.id.branch.empty())
    AddCostsOfPullRequests(*timeline.branch_runs, stream.id, period, costs);
  const RunList& runs = stream.runs;
  std::size_t position = runs.CountBefore(period.from);
  const std::size_t end = runs.CountBefore(period.to);
  if (position == end) return;
  // A failure shows itself as a flake only later, and a test that has been mended since still cost what it did.
  Flakiness::NamedCauses flaky = Flakiness(timeline, stream.id.suite, Time::max()).All();
  flaky.merge(Flakiness(timeline, stream.id.suite, runs[end - 1].published_at).All());
  text::Texts& texts = timeline.texts();
  std::vector<std::string> names;
  const auto models = timeline.findings->ModelsOf(runs[end - 1].findings);
  for (const analysis::ModelFindings& model : *models) names.push_back(model.model);
  analysis::CauseNamer namer(texts);
  namer.SetModels(std::move(names));

  std::optional<AttemptSeconds> later;  // Of the run at `position`, once it is needed.
  const auto count = [&](const std::string& model, const TestResult& result) {
    const std::string test = texts.Get(result.shown());
    const bool fails = IsFailing(result.outcome);
    if (fails && !flaky.contains(std::tie(model, test, analysis::kAnyCause)) &&
        !flaky.contains(std::tie(model, test, namer.Of(result.message).signature)))
      return;
    FlakyCost& cost = costs[{model, test}];
    if (!later) later = SecondsOfLaterAttempts(timeline, stream, runs[position]);
    if (const auto attempts = later->find({model, result.test.name}); attempts != later->end()) {
      cost.retry_seconds += std::exchange(attempts->second, 0);  // Once, however many cells of a matrix flaked.
    } else if (!fails) {
      cost.retry_seconds += ToSeconds(result.time).value_or(0);  // The runner itself retried it.
    }
    if (!fails) {
      ++cost.retries;
      return;
    }
    cost.failed_runs.insert(runs[position].number);
    if (const auto seconds = SecondsOfRepeat(timeline, runs, position))
      cost.repeated_runs[runs[position].number] = *seconds;
  };
  timeline.findings->ForEachResults(FindingsOf(stream, position, end), StoredFindings::Times::kWith,
                                    [&](const RunResults& results) {
                                      for (const RunResults::Model& model : results.models()) {
                                        results.ForEachFailureOrFlake(model, [&](const TestResult& result) {
                                          if (!result.in_mass_failure) count(texts.Get(model.name), result);
                                        });
                                      }
                                      ++position;
                                      later.reset();
                                    });
}

std::map<ModelAndId, double> TimesOfTests(const Timeline& timeline, const Stream& stream, Period period) {
  constexpr std::size_t kRunsLookedAt = 7;
  const std::size_t end = stream.runs.CountBefore(period.to);
  const std::size_t begin = std::max(stream.runs.CountBefore(period.from), end - std::min(end, kRunsLookedAt));
  std::map<std::pair<TextId, ShownId>, std::pair<double, int>> sums;
  timeline.findings->ForEachResults(
      FindingsOf(stream, begin, end), StoredFindings::Times::kWith, [&](const RunResults& results) {
        for (const RunResults::Model& model : results.models()) {
          results.ForEach(model, [&](const TestResult& result) {
            if (result.outcome != Outcome::kPassed || result.time <= 0 || result.is_module || result.flaky) return;
            auto& [seconds, passes] = sums[{model.name, result.shown()}];
            seconds += result.time / 1000.0;
            ++passes;
          });
        }
      });
  std::map<ModelAndId, double> times;
  for (const auto& [test, sum] : sums)
    times[{timeline.texts().Get(test.first), timeline.texts().Get(test.second)}] = sum.first / sum.second;
  return times;
}

}  // namespace tcid::history
