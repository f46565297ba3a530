#include "history/triage/new_known_issue.h"

#include <algorithm>
#include <set>

#include "analysis/recovery.h"
#include "history/questions/past_results.h"
#include "history/triage/owners.h"

namespace tcid::history {
namespace {

// How one model's test has failed.
struct CausesOfTest {
  std::set<std::string> present;  // That it fails or flakes with.
  std::set<std::string> earlier;  // The last one in each stream in which it is passing.
};

// Only CODEOWNERS needs the files, and finding them takes a reading of the stream's newest reports.
void NameFiles(const Timeline& timeline, const std::set<StreamId>& streams, KnownIssueRecord& record) {
  if (!timeline.config->alerting.codeowners) return;
  TestFiles files;
  for (const Stream& stream : timeline.streams) {
    if (streams.contains(stream.id)) files.merge(FilesOfTests(timeline, stream, stream.runs.back()));
  }
  for (KnownFailure& failure : record.failures) failure.file = files[{failure.model, failure.test}];
}

class TestSearch {
 public:
  TestSearch(const Timeline& timeline, const std::string& id)
      : timeline_(timeline), id_(id), shown_(timeline.texts().FindIds(id)) {}

  KnownIssueRecord Record() && {
    if (shown_.empty()) return {};
    std::set<std::string> suites;
    std::set<StreamId> streams;
    for (const Stream& stream : timeline_.streams) {
      if (SearchStream(stream) && suites.insert(stream.id.suite).second) streams.insert(stream.id);
    }
    for (const std::string& suite : suites) AddFlakes(suite);
    for (const auto& [model, causes] : by_model_) {
      const std::set<std::string>& chosen = causes.present.empty() ? causes.earlier : causes.present;
      record_.failures.push_back({.test = id_, .model = model, .causes = {chosen.begin(), chosen.end()}});
    }
    NameFiles(timeline_, streams, record_);
    return std::move(record_);
  }

 private:
  int FailedReruns(const Stream& stream) const {
    for (const analysis::ModelTests& model : timeline_.findings->TestsOf(stream.runs.back().findings)) {
      const auto failure = std::ranges::find(model.failing, id_, &analysis::FailingTest::test);
      if (failure != model.failing.end()) return failure->failed_reruns;
    }
    return 0;
  }

  bool SearchStream(const Stream& stream) {
    text::Texts& texts = timeline_.texts();
    const analysis::TestHistory history = HistoryBefore(
        timeline_, stream, stream.runs.size(), analysis::RememberedRuns(timeline_.config->analysis.thresholds));
    const auto is_it = [this](ShownId test) { return std::ranges::count(shown_, test) > 0; };
    bool is_found = false;
    for (const RunResults::Model& model : history.Results(0).models()) {
      history.Results(0).ForEach(model, [&](const TestResult& result) {
        if (!is_it(result.shown())) return;
        by_model_.try_emplace(texts.Get(model.name));
        is_found = true;
      });
    }
    for (const auto& [model, of_model] : history.models()) {
      for (const analysis::TestRow& row : of_model.rows) {
        if (!is_it(row.shown())) continue;
        is_found = true;
        record_.passes_needed = std::max(record_.passes_needed, analysis::PassesNeeded(row, FailedReruns(stream)));
        CausesOfTest& causes = by_model_[texts.Get(model)];
        const std::string exception =
            analysis::ExceptionOfCause(row.messages.empty() ? "" : texts.Get(row.messages.back().second));
        if (analysis::HasStreak(row.outcomes)) causes.present.insert(exception);
        if (!exception.empty()) causes.earlier.insert(exception);
      }
    }
    return is_found;
  }

  void AddFlakes(const std::string& suite) {
    for (const auto& [flake, message] : Flakiness(timeline_, suite, Time::max()).All()) {
      const auto& [model, test, cause] = flake;
      if (test == id_ && cause != analysis::kAnyCause)
        by_model_[model].present.insert(analysis::ExceptionOfCause(message));
    }
    if (!timeline_.branch_runs) return;
    int runs = 0;
    int flakes = 0;
    for (const BranchRun& run : *timeline_.branch_runs) {
      if (run.stream.suite != suite) continue;
      ++runs;
      flakes += std::ranges::count(run.flakes, id_, &BranchFlake::test) > 0 ? 1 : 0;
    }
    record_.passes_needed = std::max(record_.passes_needed, analysis::PassesNeeded(flakes, runs));
  }

  const Timeline& timeline_;
  const std::string& id_;
  const std::vector<ShownId> shown_;
  std::map<std::string, CausesOfTest> by_model_;
  KnownIssueRecord record_;
};

}  // namespace

KnownIssueRecord KnownIssueForTest(const Timeline& timeline, const std::string& id) {
  return TestSearch(timeline, id).Record();
}

KnownIssueRecord KnownIssueForIncident(const Timeline& timeline, const Incident& incident) {
  // The same test may have another number in its message on other hardware, and one of those is enough.
  std::map<std::tuple<std::string, std::string, std::string>, std::vector<std::string>> causes;
  std::set<StreamId> streams;
  for (const IncidentPart& part : incident.parts) {
    streams.insert(part.stream);
    if (part.tests.empty() && !part.model.empty()) causes[{"", part.model, part.stream.hardware}];
    for (const std::string& test : part.tests) causes[{test, part.model, ""}] = {part.exception};
  }
  KnownIssueRecord record{.incident = incident.id};
  for (const auto& [key, exceptions] : causes)
    record.failures.push_back({std::get<0>(key), std::get<1>(key), std::get<2>(key), exceptions});
  NameFiles(timeline, streams, record);
  return record;
}

std::map<StreamId, Time> TimesOfNewestRuns(const Timeline& timeline) {
  std::map<StreamId, Time> times;
  for (const Stream& stream : timeline.streams) times[stream.id] = stream.runs.back().time;
  return times;
}

}  // namespace tcid::history
