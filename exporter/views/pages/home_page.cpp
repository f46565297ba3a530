#include <algorithm>

#include "analysis/classify.h"
#include "text/dates.h"
#include "text/strings.h"
#include "views/pages/hardware_card.h"
#include "views/pages/incident_list.h"
#include "views/pages/notices.h"
#include "views/pages/parts.h"

namespace tcid::views {
namespace {

using analysis::Scope;
using history::RunView;

// A list on the start page stays short. `all=1` lifts the limit, and lists every model too.
constexpr std::size_t kShortList = 10;

class Home {
 public:
  Home(const PageRequest& request, const history::LatestRuns& latest)
      : request_(request),
        latest_(latest),
        alerts_(history::OpenAlerts(latest, request.now)),
        status_(request.status),
        show_all_(!Parameter(request, "all").empty()) {}

  // Those of every suite, since one cause can reach several.
  Html Incidents(std::string_view suite) const {
    return IncidentSection(request_, history::IncidentsOf(latest_, alerts_), show_all_ ? SIZE_MAX : kShortList,
                           HomeUrl(request_, suite) + "&all=1");
  }

  Html Overview(const std::vector<SuiteSummary>& suites, const SuiteSummary& shown) const {
    Html tabs;
    for (const SuiteSummary& suite : suites) {
      if (suites.size() == 1) break;
      tabs += Markup(R"(<a href="{}"{}>{}</a>)", HomeUrl(request_, suite.suite),
                     &suite == &shown ? Markup(R"( aria-current="page")") : Html(), suite.suite);
    }
    Html cards;
    for (const RunView* view : shown.runs) cards += HardwareCard(request_, *view, show_all_ ? SIZE_MAX : kShortList);
    for (const auto& [hardware, due] : request_.timeline.awaited) {
      cards += AwaitedCard(hardware, due, request_.now);
    }
    const bool is_subset = shown.Models(Scope::kImportant).size() < shown.Models(Scope::kAll).size();
    return Markup(
        R"(<h1>Failure rate<small>(failed + error) / (passed + failed + error){}</small></h1><nav>{}</nav><div class="cards">{}</div>)",
        is_subset ? ", over the important models" : "", tabs, cards);
  }

  Html Alerts(const SuiteSummary& suite) const {
    const std::vector<history::Alert> alerts = suite.OwnAlerts(alerts_);
    if (alerts.empty()) return {};
    const auto row = [&](const history::Alert& alert) {
      return Markup(
          R"(<tr><th>{}</th><td class="short">{}</td><td class="{}">{}</td><td class="dim short">{}</td></tr>)",
          alert.model.empty() ? Markup("the whole run")
                              : ModelLink(request_, suite.suite, alert.model, alert.stream.hardware),
          alert.stream.hardware, alert.important ? "bad" : "", alert.summary, alert.name);
    };
    return Markup(
        R"(<section id="alerts"><h2>Needs attention</h2>{}</section>)",
        ListTable(Markup("<th>Model</th><th>Hardware</th><th>Finding</th><th>Alert</th>"), Rows(alerts, suite, row)));
  }

  Html Changes(const SuiteSummary& suite) const {
    const std::vector<ModelChange> changes = suite.Changes();
    return Markup("{}{}{}", NewlyFailing(suite, changes),
                  TestsByModel("not-run", "Were failing, and are now skipped or gone", &ModelChange::no_longer_run,
                               suite, changes),
                  TestsByModel("recovered", "No longer failing", &ModelChange::no_longer_failing, suite, changes));
  }

  Html Models(const SuiteSummary& suite) const {
    const std::vector<std::string> models = suite.Models(show_all_ ? Scope::kAll : Scope::kImportant);
    if (models.empty()) return {};
    Html headings;
    for (const RunView* view : suite.runs) {
      headings += Markup("<th>{}{}</th>", view->stream().id.hardware,
                         view->ArrivingAfter() == nullptr ? "" : ", in the last whole run");
    }
    Html rows;
    for (const std::string& model : models) {
      Html cells;
      for (const RunView* view : suite.runs) {
        const auto index = view->FindModel(model);
        cells += index ? Markup("<td>{}{}</td>", StatusBar(view->models()[*index].counts),
                                IncompleteTag(view->Completeness(*index)))
                       : Markup(R"(<td class="dim">not run here</td>)");
      }
      rows += Markup("<tr><th>{}</th>{}</tr>", ModelLink(request_, suite.suite, model), cells);
    }
    const std::size_t all = suite.Models(Scope::kAll).size();
    return Markup(
        R"(<section id="models"><h2>Models<small>{}{}</small></h2><div class="card scroll"><table class="models">)"
        R"(<thead><tr><th>Model</th>{}</tr></thead><tbody>{}</tbody></table></div></section>)",
        all > models.size() ? ShowAllLink(suite, all) : Html(), StatusKey(), headings, rows);
  }

  Html Sources() const {
    Html rows;
    Html rejected;
    for (const ingest::SourceStatus& source : status_.sources) {
      Html state = Markup(R"(<span class="good">up</span>)");
      if (source.up != true) {
        state =
            source.up ? Markup(R"(<span class="bad">down: {}</span>)", source.problem) : Markup("first scan under way");
      }
      if (source.pending > 0) state += Markup(", {} to read", text::Plural(source.pending, "file"));
      rows += Markup(
          R"(<tr><th>{}</th><td><code>{}</code></td><td>{}</td><td class="short">{}</td><td class="dim short">{}</td></tr>)",
          source.name, source.location, state, text::Plural(source.files, "file"),
          source.last_success ? text::FormatTime(*source.last_success) : "never");
      for (const auto& [location, error] : source.rejected) {
        rejected += Markup(R"(<tr><td><code>{}</code></td><td class="bad short">{}</td><td>{}</td></tr>)", location,
                           Name(error.fault), error.message);
      }
    }
    Html sections = Markup(
        R"(<section id="sources"><h2>Sources</h2>{}</section>)",
        ListTable(Markup("<th>Source</th><th>Place</th><th>State</th><th>Accepted</th><th>Last scan</th>"), rows));
    if (rejected.empty()) return sections;
    return sections += Markup(
               R"(<section id="rejected"><h2>Rejected files<small>each is read again when it changes</small></h2>{}</section>)",
               ListTable(Markup("<th>File</th><th>Reason</th><th>Cause</th>"), rejected));
  }

 private:
  Html LinkTo(const SuiteSummary& suite, const ModelChange& change) const {
    return ModelLink(request_, suite.suite, change.name(), change.view->stream().id.hardware);
  }

  Html NewlyFailing(const SuiteSummary& suite, std::vector<ModelChange> changes) const {
    std::erase_if(changes, [](const ModelChange& change) { return change.new_failures.empty(); });
    if (changes.empty()) return {};
    const auto row = [&](const ModelChange& change) {
      return Markup(
          R"(<tr><th>{}</th><td class="short">{}</td><td class="bad short">{}</td><td class="dim">{}</td></tr>)",
          LinkTo(suite, change), change.view->stream().id.hardware,
          text::Plural(std::ssize(change.new_failures), "test"),
          text::Abridge(analysis::FinalException(change.new_failures.front()->message), 120));
    };
    const Html headings = Markup("<th>Model</th><th>Hardware</th><th>New</th><th>First message</th>");
    return Markup(R"(<section id="new"><h2>Newly failing</h2>{}</section>)",
                  ListTable(headings, Rows(changes, suite, row)));
  }

  Html TestsByModel(std::string_view id, std::string_view title,
                    std::vector<analysis::NoLongerFailing> ModelChange::*tests, const SuiteSummary& suite,
                    const std::vector<ModelChange>& changes) const {
    Html lines;
    for (const RunView* view : suite.runs) {
      Html links;
      for (const ModelChange& change : changes) {
        if (change.view != view || (change.*tests).empty()) continue;
        links += Markup("{}{}&nbsp;{}", links.empty() ? "" : ", ", LinkTo(suite, change), (change.*tests).size());
      }
      if (!links.empty()) lines += Markup("<p><b>{}</b> {}</p>", view->stream().id.hardware, links);
    }
    if (lines.empty()) return {};
    return Markup(R"(<section id="{}"><h2>{}<small>tests in each model</small></h2>)"
                  R"(<div class="card">{}</div></section>)",
                  id, title, lines);
  }

  Html ShowAllLink(const SuiteSummary& suite, std::size_t count) const {
    return Markup(R"(<a href="{}&amp;all=1">show all {}</a>)", HomeUrl(request_, suite.suite), count);
  }

  template <typename Item, typename Row>
  Html Rows(const std::vector<Item>& items, const SuiteSummary& suite, const Row& row) const {
    const std::size_t count = show_all_ ? items.size() : std::min(items.size(), kShortList);
    Html rows;
    for (std::size_t index = 0; index < count; ++index) rows += row(items[index]);
    if (count < items.size()) rows += Markup(R"(<tr><td colspan="4">{}</td></tr>)", ShowAllLink(suite, items.size()));
    return rows;
  }

  const PageRequest& request_;
  const history::LatestRuns& latest_;
  const std::vector<history::Alert> alerts_;
  const metrics::DaemonStatus& status_;
  const bool show_all_;
};

}  // namespace

Page HomePage(const PageRequest& request) {
  const history::LatestRuns latest(request.timeline);
  const std::vector<SuiteSummary> suites = BySuite(latest);
  const Home home(request, latest);
  Html content = Notices(request, latest);
  if (suites.empty()) {
    content += home.Incidents("");
    content += Markup(R"(<h1>No run yet</h1><p>It will be here seconds after a result file lands in a source.</p>)");
    Html cards;
    for (const auto& [hardware, due] : latest.timeline().awaited) cards += AwaitedCard(hardware, due, request.now);
    return WholePage(request, "No run yet",
                     Markup(R"({}<div class="cards">{}</div>{})", content, cards, home.Sources()));
  }
  const auto asked = std::ranges::find(suites, Parameter(request, "suite"), &SuiteSummary::suite);
  const SuiteSummary& suite = asked == suites.end() ? suites.front() : *asked;
  for (const Html& part : {home.Incidents(suite.suite), home.Overview(suites, suite), home.Alerts(suite),
                           home.Changes(suite), home.Models(suite), home.Sources()}) {
    content += part;
  }
  return WholePage(request, suite.suite, content);
}

}  // namespace tcid::views
