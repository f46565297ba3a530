#include "history/questions/differences.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "analysis/renamed_tests.h"
#include "analysis/usual_time.h"
#include "history/questions/causes_of_change.h"

namespace tcid::history {
namespace {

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
      return only_if(before.outcome == Outcome::kNotRun || before.outcome == Outcome::kSkipped, Change::kAdded);
    case Outcome::kNotFailed:
      return only_if(failed, Change::kFixed);
    case Outcome::kSkipped:
      return ran ? Change::kSkipped : only_if(before.outcome == Outcome::kNotRun, Change::kAdded);
    case Outcome::kNotRun:
      return only_if(IsNamed(before.outcome), Change::kRemoved);
    case Outcome::kNoResult:
      return only_if(ran, Change::kNoResult);
  }
  return std::nullopt;
}

// Compares one model's tests in two runs.
class ModelComparer {
 public:
  ModelComparer(TextId model, text::Texts& texts, Differences& differences)
      : model_(model), texts_(texts), differences_(differences) {}

  void Compare(const RunResults& from, const RunResults& to, TestIdForm ids) {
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
    const TestResult unnamed_before{.outcome = from.FindModel(model_).OutcomeOfUnnamedTests()};
    for (std::size_t index = 0; index < came.size(); ++index) {
      Note(renames[index] ? gone[*renames[index]] : unnamed_before, came[index]);
      if (renames[index]) is_renamed[*renames[index]] = true;
    }
    const TestResult unnamed_after{.outcome = to.FindModel(model_).OutcomeOfUnnamedTests()};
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
    const std::optional<Change> change = ChangeBetween(before, after);
    if (!change) return;
    const ShownId id = IsNamed(after.outcome) ? after.shown() : before.shown();
    differences_.tests.push_back({*change, texts_.Get(model_), texts_.Get(id), before, after});
  }

  const TextId model_;
  text::Texts& texts_;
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
      model.slower =
          both_complete && analysis::IsClearlySlower(ToMilliseconds(after.seconds), ToMilliseconds(before.seconds));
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
  constexpr std::array kNames{"newly_failing", "fixed", "no_result", "skipped", "removed", "added", "slower"};
  return kNames.at(static_cast<std::size_t>(change));
}

Differences DifferencesBetween(const Timeline& timeline, RunInStream from, RunInStream to) {
  const RunResults before = timeline.findings->ResultsOf(from.run().findings, StoredFindings::Times::kWith);
  const RunResults after = timeline.findings->ResultsOf(to.run().findings, StoredFindings::Times::kWith);
  std::set<TextId> models;
  for (const RunResults* results : {&before, &after}) {
    for (const RunResults::Model& model : results->models()) models.insert(model.name);
  }
  Differences differences;
  for (const TextId model : models) {
    ModelComparer(model, timeline.texts(), differences).Compare(before, after, to.run().summary->ids);
  }
  AddCauses(timeline, from, to, differences);
  std::ranges::sort(differences.tests, {}, [](const ChangedTest& it) {
    const Milliseconds saved = it.change == Change::kSlower ? it.before.time - it.after.time : 0;
    return std::tuple(it.change, it.cause, saved, std::string_view(it.model), std::string_view(it.test));
  });

  const auto models_before = timeline.findings->ModelsOf(from.run().findings);
  const auto models_after = timeline.findings->ModelsOf(to.run().findings);
  differences.models = ChangedModels(*models_before, *models_after);
  return differences;
}

}  // namespace tcid::history
