#include "views/questions/summary.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/important.h"
#include "text/strings.h"

namespace tcid::views {
namespace {

using history::RunView;

std::vector<history::Alert> AlertsIn(const Selection& selection) {
  std::vector<history::Alert> alerts = history::OpenAlerts(*selection.latest, selection.now);
  std::erase_if(alerts, [&selection](const history::Alert& it) { return !selection.Covers(it.stream); });
  return alerts;
}

std::vector<history::Incident> IncidentsIn(const Selection& selection, const std::vector<history::Alert>& alerts,
                                           const Narrowing& narrowing) {
  std::vector<history::Incident> incidents = history::OpenIncidents(selection.runs, alerts);
  std::erase_if(incidents, [&narrowing](const history::Incident& it) { return !narrowing.Lists(it); });
  std::set<std::string> quiet;
  for (const RunView* view : selection.runs) quiet.insert(view->stream().id.hardware);
  for (const RunView* view : selection.runs) {
    if (!selection.IsQuiet(*view)) quiet.erase(view->stream().id.hardware);
  }
  std::ranges::stable_sort(incidents, {},
                           [&quiet](const auto& it) { return std::ranges::includes(quiet, it.hardwares); });
  return incidents;
}

ListedRun ListRun(const RunView& view, const Narrowing& narrowing, Asked& asked) {
  std::vector<std::size_t> indexes;
  for (std::size_t index = 0; index < view.models().size(); ++index) {
    if (narrowing.Lists(view, index)) indexes.push_back(index);
  }
  Paging& paging = asked.paging;
  const bool is_of_one_model = !narrowing.model.empty();
  Listed<std::size_t> page = is_of_one_model ? First(indexes, 1) : paging.Cut(std::move(indexes));
  const std::size_t most = paging.MostOfEach(page.items, [&view](std::size_t index) {
    return std::max(view.tests()[index].failing.size(), view.NoLongerFailing(index).size());
  });
  const auto cut = [&](auto list) { return is_of_one_model ? paging.Cut(std::move(list)) : First(list, most); };
  const auto list_model = [&](std::size_t index) {
    const std::vector<bool> hardware_only = view.HardwareOnly(index);
    std::vector<ListedTest> tests;
    for (const auto& test : view.tests()[index].failing)
      tests.push_back({&view, index, &test, hardware_only[tests.size()]});
    return ListedModel{&view, index, cut(std::move(tests)), cut(view.NoLongerFailing(index))};
  };
  return {&view, history::IsOverdue(view, asked.selection.now), page.As(list_model),
          paging.Cut(FailuresOfArrivingRun(view, narrowing.model))};
}

}  // namespace

bool Narrowing::Lists(const RunView& view, std::size_t model_index) const {
  const std::string& name = view.models()[model_index].model;
  return (model.empty() || name == model) &&
         (filter.empty() || text::Contains(analysis::PlainName(name), analysis::PlainName(filter))) &&
         (owner.empty() || history::OwnersOf(view, model_index).contains(owner));
}

bool Narrowing::Lists(const history::Incident& incident) const {
  // What is wrong with a whole run concerns every owner.
  const bool is_of_owner = owner.empty() || incident.owners.contains(owner) || incident.models.empty();
  return is_of_owner && (model.empty() || incident.models.contains(model));
}

OrRefusal<Narrowing> NarrowingOf(const Asked& asked) {
  const std::string owner = asked.Parameter("owner");
  const std::set<std::string> names = asked.timeline.config->alerting.OwnerNames();
  if (owner.empty() || names.contains(owner)) {
    return Narrowing{.owner = owner, .filter = std::string(text::Trim(asked.Parameter("filter")))};
  }
  return NotFound(fmt::format("there is no owner called {}; {}{}", owner,
                              names.empty() ? "the configuration has none" : "choose from ", fmt::join(names, ", ")));
}

std::vector<history::Incident> OpenIncidentsOf(const Selection& selection, const Narrowing& narrowing) {
  return IncidentsIn(selection, AlertsIn(selection), narrowing);
}

Summary Summarize(Asked& asked, Narrowing narrowing) {
  const Selection& selection = asked.selection;
  std::vector<history::Alert> alerts = AlertsIn(selection);
  Summary summary{.selection = &selection, .all_incidents = IncidentsIn(selection, alerts, narrowing)};
  summary.incidents = ListIncidents(summary.all_incidents, asked);

  std::set<std::string_view> suites;
  for (const RunView* view : selection.runs) {
    const RunView* arriving = view->ArrivingAfter();
    const std::string& model = narrowing.model;
    if (model.empty() || view->FindModel(model) || (arriving != nullptr && arriving->FindModel(model))) {
      suites.insert(view->stream().id.suite);
    }
  }
  for (const RunView* view : selection.runs) {
    if (suites.contains(view->stream().id.suite)) summary.runs.push_back(ListRun(*view, narrowing, asked));
  }

  std::erase_if(alerts, [&narrowing](const history::Alert& it) {
    const bool is_of_owner = narrowing.owner.empty() || it.owner == narrowing.owner || it.model.empty();
    return !is_of_owner || (!narrowing.model.empty() && it.model != narrowing.model);
  });
  Listed<history::Alert> page = asked.paging.Cut(std::move(alerts));
  const std::size_t most =
      asked.paging.MostOfEach(page.items, [](const auto& it) { return it.broken ? it.broken->tests.size() : 0; });
  summary.alerts = page.As([most](history::Alert& it) { return ListedAlert{std::move(it), most}; });
  summary.narrowing = std::move(narrowing);
  return summary;
}

}  // namespace tcid::views
