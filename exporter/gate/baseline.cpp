#include "gate/baseline.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/classify.h"
#include "history/flakiness.h"
#include "history/questions/past_results.h"
#include "history/when.h"
#include "results/suites.h"
#include "text/commits.h"
#include "text/strings.h"

namespace tcid::gate {
namespace {

using history::Stream;

const Stream* FindStream(const history::Timeline& timeline, const BaselineQuery& query, const std::string& branch) {
  std::vector<const Stream*> of_hardware;
  for (const Stream& stream : timeline.streams) {
    if (stream.id.hardware != query.stream.hardware || stream.id.branch != branch) continue;
    if (stream.id.suite == query.stream.suite) return &stream;
    of_hardware.push_back(&stream);
  }
  const bool is_meant = !query.suite_was_chosen && query.stream.suite == kJunitSuite && of_hardware.size() == 1 &&
                        of_hardware.front()->runs.back().summary->ids == TestIdForm::kWhole;
  return is_meant ? of_hardware.front() : nullptr;
}

std::string DescribeOtherStreams(const history::Timeline& timeline) {
  constexpr std::size_t kMostNamed = 10;
  std::vector<std::string> names;
  for (const Stream& stream : timeline.streams) {
    if (stream.id.branch.empty() && names.size() < kMostNamed) names.push_back(stream.id.Describe());
  }
  return names.empty() ? "The default branch has no runs at all."
                       : fmt::format("The default branch has runs of {}.", fmt::join(names, ", "));
}

// Whether all of the run was there at that time. A later attempt does not count, and nor does a first import.
bool WasWhole(const history::PastRun& run, Time time, store::Store& store) {
  if (std::ranges::count(run.summary->gaps, Gap::Kind::kMissingShards, &Gap::kind) > 0) return false;
  if (run.arrived_at <= time) return true;
  const FileVersions files = store.FilesOfRun(run.number);
  const auto attempt_of = [](const auto& file) { return file->stated ? file->stated->attempt : 0; };
  const int first = files.empty() ? 0 : attempt_of(std::ranges::min(files, {}, attempt_of));
  return std::ranges::all_of(files, [&](const auto& file) {
    return attempt_of(file) > first || (file->backfilled ? run.time : file->arrived) <= time;
  });
}

// How many runs came before the one with this id. All of them, if it has not been uploaded.
std::size_t CountRunsBefore(const Stream& stream, const std::string& id) {
  for (std::size_t position = stream.runs.size(); position-- > 0 && !id.empty();) {
    if (text::Before(stream.runs[position].id, "@") == id) return position;
  }
  return stream.runs.size();
}

// One of the first `count` runs.
std::size_t ChooseRun(const Stream& stream, std::size_t count, const BaselineQuery& query, store::Store& store,
                      std::vector<std::string>& notes) {
  constexpr std::size_t kMostPassedOver = 20;
  for (std::size_t position = count; position-- > 0 && query.run_number;) {
    if (stream.runs[position].number == query.run_number) return position;
  }
  std::optional<std::size_t> named;
  for (std::size_t position = count; position-- > 0 && !query.base.empty();) {
    const history::PastRun& run = stream.runs[position];
    if (!text::AreSameCommit(run.summary->Info("commit"), query.base)) continue;
    if (WasWhole(run, query.as_of, store)) return position;
    named = position;
  }
  if (!named && !query.base.empty()) {
    if (const auto by_id = history::FindRun(stream, query.base)) named = *by_id;
  }
  if (named && WasWhole(stream.runs[*named], query.as_of, store)) return *named;
  if (!query.base.empty())
    notes.push_back(fmt::format("There was no whole run of {}, so the last whole run is the baseline.", query.base));
  const std::size_t end = std::min(named.value_or(count), stream.runs.CountUpTo(query.as_of));
  for (std::size_t position = end; position-- > end - std::min(end, kMostPassedOver);) {
    if (WasWhole(stream.runs[position], query.as_of, store)) return position;
  }
  return named.value_or(count - 1);
}

void AddModels(const history::Timeline& timeline, history::FindingsId run, Baseline& baseline) {
  const auto models = timeline.findings->ModelsOf(run);
  const std::vector<analysis::ModelTests> tests = timeline.findings->TestsOf(run);
  for (std::size_t index = 0; index < tests.size(); ++index) {
    const analysis::ModelFindings& model = (*models)[index];
    baseline.models[model.model] = {
        .counts = model.counts,
        .complete = model.incomplete == analysis::Incomplete::kNo,
        .unnamed_failures = UnnamedFailures(model.counts, tests[index].failing.size(), tests[index].names_errors)};
  }
}

void AddTestsThatRan(const RunResults& results, text::Texts& texts, Baseline& baseline) {
  for (const RunResults::Model& in_run : results.models()) {
    BaselineModel& model = baseline.models[texts.Get(in_run.name)];
    for (const TestResult& result : history::NamedTests(results, in_run)) {
      if (result.outcome == Outcome::kSkipped) continue;
      model.names_passes = model.names_passes || result.outcome == Outcome::kPassed;
      model.Add(texts.Get(result.shown())).ran = true;
    }
  }
}

// A test that the base skips is not failing there, but one whose job was incomplete still is. An earlier cause of its
// streak counts too if only an outage hides it, or if it keeps coming back.
void AddFailures(const analysis::TestHistory& history, const history::Timeline& timeline, const Stream& stream,
                 std::size_t base, Baseline& baseline) {
  text::Texts& texts = timeline.texts();
  analysis::CauseNamer namer = NamerFor(baseline, texts);
  analysis::Classifier classifier(timeline.config->analysis, texts);
  const auto add_causes = [&](const analysis::TestRow& row, BaselineTest& test) {
    std::vector<analysis::Signature> in_turn;  // Newest first, each once for its failures in a row.
    bool is_hidden_by_outage = true;
    for (std::size_t age = 0; age < row.outcomes.size(); ++age) {
      const char outcome = row.outcomes[row.outcomes.size() - 1 - age];
      if (outcome == analysis::kPass) break;
      if (!analysis::IsFailure(outcome)) continue;
      test.is_in_outage |= outcome == analysis::kMassFail;
      const TextId message = row.MessageIn(history.newest_number() - static_cast<int>(age));
      const analysis::NamedCause& cause = namer.Of(message);
      if (!in_turn.empty() && in_turn.back() == cause.signature) continue;
      const bool counts = is_hidden_by_outage || std::ranges::count(in_turn, cause.signature) > 0;
      if (counts && std::ranges::count(test.fails_with, cause.signature, &BaselineCause::signature) == 0)
        test.fails_with.push_back({cause.signature, cause.exception});
      in_turn.push_back(cause.signature);
      is_hidden_by_outage &=
          stream.runs[base - age].summary->mass_failure || classifier.CauseOf(message) == Cause::kNetwork;
    }
  };
  for (const auto& [model, of_model] : history.models()) {
    const auto in_baseline = baseline.models.find(texts.Get(model));
    for (const analysis::TestRow& row : of_model.rows) {
      if (in_baseline == baseline.models.end() || !analysis::IsFailure(analysis::LastSeen(row.outcomes))) continue;
      add_causes(row, in_baseline->second.Add(texts.Get(row.shown())));
    }
  }
}

// As they were until the run after the base.
void AddFlakyTests(const history::Timeline& timeline, const Stream& stream, std::size_t base, Time as_of,
                   Baseline& baseline) {
  constexpr std::size_t kLongestException = 400;
  if (base + 1 < stream.runs.size()) as_of = std::min(as_of, stream.runs[base + 1].published_at - Duration(1));
  const history::Flakiness flakiness(timeline, stream.id.suite, std::max(as_of, stream.runs[base].published_at));
  for (const auto& [flake, message] : flakiness.All()) {
    const auto& [name, test, cause] = flake;
    const auto model = baseline.models.find(name);
    if (model == baseline.models.end()) continue;
    model->second.Add(test).flaky_with.push_back(
        {cause, text::Abridge(analysis::FinalException(message), kLongestException)});
  }
}

}  // namespace

std::vector<const BaselineModel::Test*> BaselineModel::InReportOrder() const {
  std::vector<const Test*> ordered(tests.size());
  for (const Test& test : tests) ordered.at(test.second.order) = &test;
  return ordered;
}

int UnnamedFailures(const Counts& counts, std::size_t named, bool names_errors) {
  if (names_errors) return 0;
  return static_cast<int>(counts.Of(Status::kError) + (named == 0 ? counts.Of(Status::kFailed) : 0));
}

Result<void> CheckHardware(const history::Timeline& timeline, const std::string& hardware) {
  constexpr std::size_t kMostBytes = 1000;
  std::set<std::string_view> known;
  for (const Stream& stream : timeline.streams) known.insert(stream.id.hardware);
  for (const config::Source& source : timeline.config->sources) known.insert(source.hardware);
  if (timeline.branch_runs) {
    for (const history::BranchRun& run : *timeline.branch_runs) known.insert(run.stream.hardware);
  }
  known.erase("");
  if (known.contains(hardware)) return {};
  const std::string names = text::Abridge(fmt::format("{}", fmt::join(known, ", ")), kMostBytes);
  return Fail(Fault::kMalformed, fmt::format("there is no hardware called {}; {}", hardware,
                                             known.empty() ? "no run has come yet" : "choose from " + names));
}

analysis::CauseNamer NamerFor(const Baseline& baseline, text::Texts& texts) {
  std::vector<std::string> models;
  for (const auto& [name, model] : baseline.models) models.push_back(name);
  analysis::CauseNamer namer(texts);
  namer.SetModels(std::move(models));
  return namer;
}

Baseline LoadBaseline(const history::Timeline& timeline, const BaselineQuery& query) {
  const config::Analysis& analysis = timeline.config->analysis;
  Baseline baseline{.stream = {query.stream.hardware, query.stream.suite},
                    .settings = {.short_tests = analysis.thresholds.short_tests,
                                 .short_share = analysis.thresholds.short_share,
                                 .masks_more_secrets = timeline.config->redactor.has_own_patterns()}};
  const std::string branch = timeline.config->StreamBranch(query.stream.branch);
  const Stream* own =
      query.for_branch.empty() ? nullptr : FindStream(timeline, query, timeline.config->StreamBranch(query.for_branch));
  const std::size_t earlier = own == nullptr ? 0 : CountRunsBefore(*own, query.for_run);
  const Stream* stream = earlier > 0 && query.stream.branch.empty() ? own : FindStream(timeline, query, branch);
  if (stream == nullptr && !branch.empty()) {
    baseline.notes.push_back(fmt::format("The branch {} has no history, so the default branch stands in.", branch));
    stream = FindStream(timeline, query, "");
  }
  for (const history::ListedIssue& listed : timeline.known_issues) {
    if (!listed.HasRecoveredIn(stream == nullptr ? baseline.stream : stream->id))
      baseline.settings.known_issues.push_back(listed.issue);
  }
  if (stream == nullptr || query.run_number == 0) {
    baseline.notes.push_back(DescribeOtherStreams(timeline));
    return baseline;
  }
  const std::size_t count = stream == own ? earlier : stream->runs.size();
  if (count == 0) return baseline;

  const std::size_t position = ChooseRun(*stream, count, query, *timeline.store, baseline.notes);
  const history::PastRun& run = stream->runs[position];
  baseline.stream = stream->id;
  baseline.run = {run.summary->Mark(), history::WhenOf(*stream, position), run.summary->job_url};
  baseline.settings.model_pattern = stream->source->model_pattern;
  baseline.settings.duplicates = stream->source->duplicates;
  if (stream->findings_pending)
    baseline.notes.emplace_back("Earlier runs are still being read, so no test counts as flaky.");
  if (!run.summary->gaps.empty() || stream->IsArriving(run))
    baseline.notes.emplace_back("The baseline run is not whole.");

  constexpr std::size_t kRunsLookedAt = 20;  // For the causes of the tests that are failing.
  const analysis::TestHistory history = history::HistoryBefore(timeline, *stream, position + 1, kRunsLookedAt);
  AddModels(timeline, run.findings, baseline);
  AddTestsThatRan(history.Results(0), timeline.texts(), baseline);
  AddFailures(history, timeline, *stream, position, baseline);
  AddFlakyTests(timeline, *stream, position, query.as_of, baseline);
  return baseline;
}

}  // namespace tcid::gate
