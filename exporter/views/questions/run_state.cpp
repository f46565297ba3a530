#include "views/questions/run_state.h"

#include <fmt/format.h>

#include "history/alert_text.h"
#include "history/alerts.h"
#include "text/dates.h"
#include "views/parts.h"
#include "views/wording.h"

namespace tcid::views {

bool HasNewerRun(const history::RunView& view) {
  return view.ArrivingAfter() != nullptr || !view.stream().unread_newer.empty();
}

std::string_view WordInPlaceOfRate(const history::RunView& view) {
  if (HasNewerRun(view)) return view.ArrivingAfter() != nullptr ? "arriving" : "unreadable";
  const analysis::ScopeFindings& important = view.summary()[analysis::Scope::kImportant];
  if (important.counts.Ran() == 0 && view.summary().gaps.empty()) return "no results";
  return important.is_partial ? "incomplete" : "";
}

std::vector<std::string> DoubtsAbout(const history::RunView& view, Time now) {
  const analysis::RunSummary& run = view.summary();
  const std::string name = NameOfRun(run.id);
  std::vector<std::string> doubts;
  for (const history::ArrivingRun& arriving : view.stream().arriving) {
    const Counts& counts = (*arriving.run.summary)[analysis::Scope::kAll].counts;
    doubts.push_back(fmt::format("{} is still arriving, with {} failing of {} so far. It waits for {} until {}.",
                                 Capitalized(NameOfRun(arriving.run.id)), counts.Failing(),
                                 Count(counts.Total(), "test"), arriving.waits_for, text::FormatTime(arriving.until)));
  }
  for (const std::string& unread : view.stream().unread_newer) {
    doubts.push_back(fmt::format("There seems to be a newer run than {}, but {}.", run.id, unread));
  }
  if (history::IsOverdue(view, now)) {
    doubts.push_back(fmt::format("The next run is overdue since {}.", DescribeTime(*view.next_due())));
  }
  if (!run.ambiguities.empty()) {
    doubts.push_back(fmt::format("{} can be read in two ways: {}. `tcid_exporter check` says what to set.",
                                 Capitalized(name), run.ambiguities.front().Describe()));
  }
  if (view.IsArriving()) return doubts;
  for (const Gap& gap : run.gaps)
    doubts.push_back(fmt::format("{} is incomplete: {}.", Capitalized(name), gap.Describe()));
  if (const analysis::ScopeFindings& all = run[analysis::Scope::kAll]; all.missing_tests > 0 && all.is_partial) {
    doubts.push_back(fmt::format("In {}, {}.", name, history::DescribeMissingTests(all)));
  }
  return doubts;
}

std::vector<FailureSoFar> FailuresOfArrivingRun(const history::RunView& view, std::string_view model) {
  std::vector<FailureSoFar> failures;
  const history::RunView* arriving = view.ArrivingAfter();
  for (std::size_t index = 0; arriving != nullptr && index < arriving->models().size(); ++index) {
    const std::string& name = arriving->models()[index].model;
    if (!model.empty() && name != model) continue;
    for (const auto* test : analysis::EachTestOnce(arriving->tests()[index].failing)) failures.push_back({&name, test});
  }
  return failures;
}

void ShowDoubts(const Asked& asked, const history::RunView& view, std::string_view model, Section& section) {
  const StreamId& stream = view.stream().id;
  const std::string place = PlaceOf(asked, stream);
  const Listed<std::string> doubts = First(DoubtsAbout(view, asked.selection.now), asked.paging.AtMost(5));
  const std::size_t others = doubts.total - doubts.items.size();
  if (doubts.total > 0) {
    section.Warn(fmt::format("{}: {}{}", place, fmt::join(doubts.items, " "),
                             others == 0 ? "" : fmt::format(" And {} more.", others)));
  }
  std::vector<FailureSoFar> all = FailuresOfArrivingRun(view, model);
  const Listed<FailureSoFar> listed =
      model.empty() ? First(all, asked.paging.AtMost(5)) : Paging(asked.paging).Cut(all);
  Section& so_far = section.Add(Section{"Failing so far on " + place, Count(listed.total, "test")});
  Table& table = so_far.Add(Table{{{"Test", Column::Width::kLong}, {}, {"", Column::Width::kLong}}});
  for (const auto& [name, test] : listed.items) {
    table.rows.push_back({Code(test->test), model.empty() ? Text(*name).To(asked.ModelUrl(stream, *name)) : Text(),
                          Dim(ExceptionOf(test->message.Text()))});
  }
  const std::size_t shown = listed.items.size();
  so_far.Add(model.empty() && shown < all.size() ? RestOf(shown, all.size(), asked.ModelUrl(stream, *all[shown].model))
                                                 : asked.Pager(model.empty() ? 0 : all.size()));
}

}  // namespace tcid::views
