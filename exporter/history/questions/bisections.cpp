#include "history/questions/bisections.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "history/incidents.h"
#include "runs/run_files.h"

namespace tcid::history {
namespace {

// The failures in a run's own files, by the id of their name. Those that stand for a module or a package are left out.
std::map<TextId, ReportedTest> ReportedFailures(const RunView& view) {
  store::Store& store = *view.latest().timeline().store;
  std::map<TextId, ReportedTest> failures;
  for (const auto& file : store.FilesOfRun(view.run().number)) {
    if (!HasCases(file->header.format)) continue;
    for (const Record& record : store.LoadReport(file->id).records) {
      if (!IsFailing(record.status) || !record.has_name || record.classname_size == 0) continue;
      const std::string id = store.texts().Get(record.name);
      failures[record.name] = {std::string(record.ClassnameIn(id)), std::string(record.NameIn(id)),
                               store.texts().Get(record.file)};
    }
  }
  return failures;
}

// The surest test of an incident: one that can be run, has not been tried, is not flaky, fails alone, and broke first.
struct Choice {
  std::tuple<bool, bool, bool, bool, Time> doubts;
  WantedBisection wanted;
};

// An incident's choices, by the model that a vague cause is in. Any other cause has one choice, with no model.
using Choices = std::map<std::string, Choice>;

void ChooseTests(const RunView& view, std::map<std::string, Choices>& by_incident) {
  const std::map<TextId, ReportedTest> reported = ReportedFailures(view);
  const std::string run =
      std::string(runs::kRunByName) + view.latest().timeline().store->RowOfRun(view.run().number).name;
  for (std::size_t model = 0; model < view.models().size(); ++model) {
    for (const analysis::Break& broken : view.tests()[model].breaks) {
      const std::optional<IncidentVerdict> verdict = view.latest().incident_ids().VerdictOf(view.stream().id, broken);
      if (verdict && verdict->kind == Verdict::Kind::kCulprit) continue;
      const std::string& incident = view.latest().incident_ids().Of(broken.onset).id;
      for (const analysis::FailingTest& test : view.tests()[model].failing) {
        if (!BeganToFailIn(broken, test)) continue;
        const bool has_names = reported.contains(test.id.name);
        // The first failures of a streak may have been flakes, so the search ends at the newest one with this cause.
        const std::string bad_commit =
            test.signature == broken.onset.cause ? view.summary().Info("commit") : broken.first_bad.commit;
        Choice choice{
            {!has_names, test.verdict != nullptr, view.IsFlaky(model, test), test.passes_alone, broken.first_bad.time},
            {incident, view.stream().id, run, view.models()[model].model, test.test,
             has_names ? reported.at(test.id.name) : ReportedTest(), test.passes_alone, test.last_good->commit,
             bad_commit}};
        const auto [known, is_new] =
            by_incident[incident].try_emplace(broken.onset.is_vague ? choice.wanted.model : "", choice);
        if (!is_new && choice.doubts < known->second.doubts) known->second = std::move(choice);
      }
    }
  }
}

}  // namespace

std::vector<WantedBisection> WantedBisections(std::span<const RunView* const> views) {
  std::map<std::string, Choices> by_incident;
  for (const RunView* view : views) {
    // The transformers CI bisects by itself.
    if (view->summary().open_breaks > 0 && view->summary().ids == TestIdForm::kWhole) ChooseTests(*view, by_incident);
  }
  std::vector<Incident> incidents = OpenIncidents(views, {}, LongStanding::kWithout);
  std::stable_partition(incidents.begin(), incidents.end(), [](const Incident& it) { return it.verdicts.empty(); });
  std::vector<WantedBisection> wanted;
  std::vector<WantedBisection> if_time_is_left;
  for (const Incident& incident : incidents) {
    const Choices& choices = by_incident[incident.id];
    const auto surest = std::ranges::min_element(choices, {}, [](const auto& it) { return it.second.doubts; });
    for (auto choice = choices.begin(); choice != choices.end(); ++choice)
      (choice == surest ? wanted : if_time_is_left).push_back(choice->second.wanted);
  }
  wanted.insert(wanted.end(), if_time_is_left.begin(), if_time_is_left.end());
  return wanted;
}

}  // namespace tcid::history
