#include "views/questions/overview.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/outcomes.h"
#include "text/dates.h"
#include "views/parts.h"
#include "views/questions/questions.h"
#include "views/wording.h"

namespace tcid::views {
namespace {

using history::RunView;

OrRefusal<Summary> AnswerOverview(Asked& asked) {
  const Selection& selection = asked.selection;
  if (selection.runs.empty() && !selection.streams.empty()) {
    const history::Stream& retired = *selection.streams.front();
    const std::string last = history::LastingWhenOf({&retired, retired.runs.size() - 1});
    return Refuse({404,
                   fmt::format("the latest runs have no suite called {}; it last ran on {}", retired.id.suite,
                               text::FormatDate(retired.runs.back().time)),
                   {{"See its last run", asked.UrlWith({{"at", last}})}}});
  }
  return CheckSort(asked).and_then([&asked] { return NarrowingOf(asked); }).map([&asked](Narrowing narrowing) {
    return Summarize(asked, std::move(narrowing));
  });
}

Section IncidentsSection(const Asked& asked, const Summary& summary, const std::string& word_for_model) {
  const Listed<history::Incident> first = First(summary.all_incidents, asked.paging.AtMost(6));
  const std::string all = asked.Url("/incidents", {{"owner", summary.narrowing.owner}});
  Section section{Count(first.total, "incident"), "each has one cause, and the most harmful is first", "incidents"};
  Section& card = section.Add(Section{.layout = Section::Layout::kCard});
  for (const history::Incident& incident : first.items) card.Add(IncidentItem(asked, incident, word_for_model));
  card.Add(RestOf(first.items.size(), first.total, all));
  return section;
}

// What is in no incident: first failures, which may be chance, and the tests that have stopped failing.
Section ChangesSection(const Asked& asked, const Narrowing& narrowing) {
  struct TestChange {
    const RunView* view;
    std::size_t model;
    const std::string* test;
    const analysis::FailingTest* failure;  // Null if it no longer fails.
    analysis::Resolution resolution = analysis::Resolution::kUnknown;
  };
  std::vector<TestChange> changes;
  for (const RunView* view : asked.selection.runs) {
    if (view->stream().findings_pending || asked.selection.IsQuiet(*view)) continue;
    for (std::size_t model = 0; model < view->models().size(); ++model) {
      if (!narrowing.Lists(*view, model)) continue;
      for (const analysis::FailingTest* test : analysis::EachTestOnce(view->tests()[model].failing)) {
        const bool is_in_incident = test->regressed || test->recent.ends_with(analysis::kMassFail);
        if (!is_in_incident && view->StateOf(model, *test) == analysis::State::kNew)
          changes.push_back({view, model, &test->test, test});
      }
      for (const auto& [test, resolution] : view->NoLongerFailing(model))
        changes.push_back({view, model, &test, nullptr, resolution});
    }
  }
  std::ranges::stable_sort(changes, std::greater(), [](const TestChange& it) {
    return std::tuple(it.failure != nullptr, it.resolution, it.view->models()[it.model].important);
  });
  const Listed<TestChange> first = First(changes, asked.paging.AtMost(10));
  Section section{"Since the run before", Count(first.total, "change") + " apart from the incidents", "changes"};
  Table& table = section.Add(Table{{{"Test", Column::Width::kLong}, {}, {"", Column::Width::kShort}, {}}});
  for (const auto& [view, model, test, failure, resolution] : first.items) {
    const std::string& name = view->models()[model].model;
    const Text what =
        failure == nullptr
            ? Tag(Describe(resolution), resolution == analysis::Resolution::kNotRun ? Tone::kWarning : Tone::kGood)
            : Joined({Tag("new failure", Tone::kBad), Tag(failure->known_issue ? "known issue" : ""),
                      failure->verdict ? VerdictTags(*failure->verdict) : Text()});
    table.rows.push_back(
        {Lines({TestText(asked, *test), Dim(failure == nullptr ? "" : ExceptionOf(failure->message.Text()))}),
         Text(name).To(asked.ModelUrl(view->stream().id, name)), PlaceOf(asked, view->stream().id), what});
  }
  if (first.items.size() < first.total) {
    section.Add(RestOf(first.items.size(), first.total,
                       asked.ChangesUrl(asked.selection.InWholeStream(*changes[first.items.size()].view))));
  }
  return section;
}

Document ShowOverview(const Asked& asked, const Summary& summary) {
  const std::string word_for_model = WordForModel(asked);
  const bool has_runs = !asked.selection.runs.empty();
  Document document = has_runs ? Headline(asked, word_for_model) : Document{"There is no run yet"};
  if (const std::string& owner = summary.narrowing.owner; !owner.empty()) {
    document.Say(fmt::format("The lists are those of {}. ", owner) +
                 Link("Show every owner's", asked.UrlWith({{"owner", ""}})));
  }
  if (!has_runs) document.Add(HowToSendFirstRun(asked));
  document.Add(RunsSection(asked, word_for_model));
  document.Add(IncidentsSection(asked, summary, word_for_model));
  if (has_runs) document.Add(ModelTables(asked, summary.narrowing, word_for_model));
  document.Add(ChangesSection(asked, summary.narrowing));
  if (!asked.selection.past) ShowSources(asked, document);
  return document;
}

}  // namespace

Question OverviewQuestion() {
  return Answered(
      {.page_path = "/",
       .api_path = "/api/v1/summary",
       .name = "summary",
       .tab = "Overview",
       .summary = "The latest or a past run of each hardware and suite. `report --format json` prints the same.",
       .parameters = {{"owner", "Only what concerns this owner."},
                      {"filter", "Only the models whose name has this part."}},
       .per_page = 100,
       .per_page_in_json = kLongestPage},
      AnswerOverview, ShowOverview);
}

}  // namespace tcid::views
