#include "history/questions/differences.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "analysis/outcomes.h"
#include "analysis/renamed_tests.h"
#include "analysis/usual_time.h"
#include "results/sorted.h"

namespace tcid::history {
namespace {

// Apart from being added.
std::optional<Change> ChangeBetween(const TestResult& before, const TestResult& after) {
  const bool failed = IsFailing(before.outcome);
  const bool ran = failed || before.outcome == Outcome::kPassed;
  const auto only_if = [](bool applies, Change change) { return applies ? std::optional(change) : std::nullopt; };
  switch (after.outcome) {
    case Outcome::kFailed:
    case Outcome::kError:
      return only_if(!failed, Change::kNewlyFailing);
    case Outcome::kPassed:
      if (failed) return Change::kFixed;
      if (ran) return only_if(analysis::IsClearlySlower(after.time, before.time), Change::kSlower);
      return only_if(before.outcome == Outcome::kSkipped, Change::kUnskipped);
    case Outcome::kNotFailed:
      return only_if(failed, Change::kFixed);
    case Outcome::kSkipped:
      return only_if(ran, Change::kSkipped);
    case Outcome::kNotRun:
      return only_if(IsNamed(before.outcome), Change::kRemoved);
    case Outcome::kNoResult:
      return only_if(IsNamed(before.outcome), Change::kNoResult);
  }
  return std::nullopt;
}

struct ComparedRun {
  ComparedRun(const Timeline& timeline, RunInStream run)
      : place(run),
        results(timeline.findings->ResultsOf(run.run().findings, StoredFindings::Times::kWith)),
        models(timeline.findings->ModelsOf(run.run().findings)) {}

  // A job that is smaller than usual is incomplete to the analysis, which must not take a lost test for a fixed one.
  // But if its files name every test and nothing is known to be lost, a test that they lack was not run.
  Outcome OutcomeOfUnnamedTests(TextId model, std::string_view name) const {
    using analysis::Incomplete;
    const Outcome outcome = results.FindModel(model).OutcomeOfUnnamedTests();
    const analysis::RunSummary& run = *place.run().summary;
    if (outcome != Outcome::kNoResult || run.ids != TestIdForm::kWhole || !run.gaps.empty()) return outcome;
    const analysis::ModelFindings* job = FindSorted(*models, name, &analysis::ModelFindings::model);
    const bool is_smaller =
        job == nullptr || job->incomplete == Incomplete::kShort || job->incomplete == Incomplete::kMissing;
    return is_smaller ? Outcome::kNotRun : outcome;
  }

  RunInStream place;
  RunResults results;
  std::shared_ptr<const StoredFindings::Models> models;
};

// The runs before the first of the two. Each is loaded when a test has to be followed back to it.
class EarlierRuns {
 public:
  EarlierRuns(const Timeline& timeline, RunInStream run) : timeline_(timeline), run_(run) {}

  // Whether the test was failing when its job was last complete, or last named it.
  bool WasFailing(TextId model, TestKey test) {
    for (std::size_t age = 1; age <= std::min<std::size_t>(run_.position, analysis::kRecentRuns); ++age) {
      if (age > loaded_.size()) {
        const FindingsId findings = run_.stream->runs[run_.position - age].findings;
        loaded_.push_back(timeline_.findings->ResultsOf(findings, StoredFindings::Times::kWithout));
      }
      const RunResults& results = loaded_[age - 1];
      const Outcome outcome = results.Find(results.FindModel(model), test).outcome;
      if (outcome != Outcome::kNoResult) return IsFailing(outcome);
    }
    return false;
  }

 private:
  const Timeline& timeline_;
  const RunInStream run_;
  std::vector<RunResults> loaded_;  // Newest first.
};

// Compares one model's tests in two runs.
class ModelComparer {
 public:
  ModelComparer(TextId model, text::Texts& texts, EarlierRuns& earlier, Differences& differences)
      : model_(model), name_(texts.Get(model)), texts_(texts), earlier_(earlier), differences_(differences) {}

  void Compare(const ComparedRun& first, const ComparedRun& second) {
    const RunResults& from = first.results;
    const RunResults& to = second.results;
    const TestIdForm ids = second.place.run().summary->ids;
    const std::vector<TestResult> before = NamedTests(from, from.FindModel(model_));
    std::vector<TestResult> gone;
    std::vector<TestResult> came;
    auto next = before.begin();
    for (const TestResult& after : NamedTests(to, to.FindModel(model_))) {
      for (; next != before.end() && next->shown() < after.shown(); ++next) gone.push_back(*next);
      if (next != before.end() && next->shown() == after.shown()) {
        Note(*next++, after);
      } else {
        came.push_back(after);
      }
    }
    gone.insert(gone.end(), next, before.end());

    std::vector<std::optional<std::size_t>> renames(came.size());
    if (!gone.empty() && !came.empty()) renames = analysis::ChooseRenames(ToMatch(gone), ToMatch(came), ids);
    std::vector<bool> is_renamed(gone.size());
    const TestResult unnamed_before{.outcome = first.OutcomeOfUnnamedTests(model_, name_)};
    const bool was_incomplete = from.FindModel(model_).OutcomeOfUnnamedTests() == Outcome::kNoResult;
    for (std::size_t index = 0; index < came.size(); ++index) {
      const TestResult& after = came[index];
      if (renames[index]) {
        Note(gone[*renames[index]], after);
        is_renamed[*renames[index]] = true;
        continue;
      }
      if (unnamed_before.outcome == Outcome::kNotRun) Add(Change::kAdded, unnamed_before, after);
      if (was_incomplete && IsFailing(after.outcome) && earlier_.WasFailing(model_, after.test)) {
        ++differences_.still_failing;
      } else {
        Note(unnamed_before, after);
      }
    }
    const TestResult unnamed_after{.outcome = second.OutcomeOfUnnamedTests(model_, name_)};
    for (std::size_t index = 0; index < gone.size(); ++index) {
      if (!is_renamed[index]) Note(gone[index], unnamed_after);
    }
    if (to.FindModel(model_).name != model_) return;
    if (unnamed_before.outcome == Outcome::kNotFailed || unnamed_after.outcome == Outcome::kNotFailed) {
      differences_.names_passes = false;
    }
  }

 private:
  std::vector<analysis::TestToMatch> ToMatch(const std::vector<TestResult>& tests) const {
    std::vector<analysis::TestToMatch> all;
    all.reserve(tests.size());
    for (const TestResult& test : tests) all.push_back({texts_.Get(test.shown()), IsFailing(test.outcome)});
    return all;
  }

  void Note(const TestResult& before, const TestResult& after) {
    if (IsFailing(before.outcome) && IsFailing(after.outcome)) ++differences_.still_failing;
    if (const std::optional<Change> change = ChangeBetween(before, after)) Add(*change, before, after);
  }

  void Add(Change change, const TestResult& before, const TestResult& after) {
    const ShownId id = IsNamed(after.outcome) ? after.shown() : before.shown();
    differences_.tests.push_back({change, name_, texts_.Get(id), before, after});
  }

  const TextId model_;
  const std::string name_;
  text::Texts& texts_;
  EarlierRuns& earlier_;
  Differences& differences_;
};

std::vector<ChangedModel> ChangedModels(const StoredFindings::Models& from, const StoredFindings::Models& to) {
  std::map<std::string_view, ChangedModel> models;
  for (const analysis::ModelFindings& model : from) models[model.model].before = model;
  for (const analysis::ModelFindings& model : to) models[model.model].after = model;
  std::vector<ChangedModel> changed;
  for (auto& [name, model] : models) {
    model.model = name;
    if (model.before && model.after) {
      const analysis::ModelFindings& before = *model.before;
      const analysis::ModelFindings& after = *model.after;
      const bool both_complete = before.incomplete == after.incomplete && after.incomplete == analysis::Incomplete::kNo;
      // A failure may end early, so a job in which fewer tests fail is expected to take longer.
      model.slower = both_complete && after.counts.Failing() >= before.counts.Failing() &&
                     analysis::IsClearlySlower(ToMilliseconds(after.seconds), ToMilliseconds(before.seconds));
      const auto same = [&](Status status) { return before.counts.Of(status) == after.counts.Of(status); };
      const bool same_size = before.counts.Total() == after.counts.Total() && same(Status::kSkipped);
      if (both_complete && !model.slower && same_size && same(Status::kError)) continue;
    }
    changed.push_back(std::move(model));
  }
  return changed;
}

}  // namespace

std::string_view Name(Change change) {
  constexpr std::array kNames{"newly_failing", "fixed",   "no_result", "skipped",
                              "unskipped",     "removed", "added",     "slower"};
  return kNames.at(static_cast<std::size_t>(change));
}

Differences DifferencesBetween(const Timeline& timeline, RunInStream from, RunInStream to) {
  const ComparedRun before(timeline, from);
  const ComparedRun after(timeline, to);
  std::set<TextId> models;
  for (const ComparedRun* run : {&before, &after}) {
    for (const RunResults::Model& model : run->results.models()) models.insert(model.name);
  }
  Differences differences;
  EarlierRuns earlier(timeline, from);
  for (const TextId model : models) ModelComparer(model, timeline.texts(), earlier, differences).Compare(before, after);
  AddCauses(timeline, from, to, differences);
  std::ranges::sort(differences.tests, {}, [](const ChangedTest& it) {
    const Milliseconds saved = it.change == Change::kSlower ? it.before.time - it.after.time : 0;
    return std::tuple(it.change, it.cause, saved, std::string_view(it.model), std::string_view(it.test));
  });

  differences.models = ChangedModels(*before.models, *after.models);
  return differences;
}

}  // namespace tcid::history
