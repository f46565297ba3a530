#include <fmt/format.h>

#include "text/lists.h"
#include "views/parts.h"
#include "views/triage/weekly.h"
#include "views/wording.h"

namespace tcid::views {
namespace {

using history::Compared;
using history::FlakyCost;
using history::IncidentCounts;
using history::RedTime;
using history::WeeklyReport;

std::string HowLong(Duration time) {
  return time < std::chrono::seconds(1) ? "0" : text::FormatDuration(std::chrono::round<std::chrono::seconds>(time));
}

std::string DescribeRed(const RedTime& it) {
  return it.runs == 0 && it.red + it.green == Duration(0) ? "no runs" : HowLong(it.red);
}
std::string DescribeFailedRuns(const RedTime& it) { return fmt::format("{} of {}", it.failed_runs, it.runs); }
std::string DescribeTimeToFix(const IncidentCounts& it) { return it.time_to_fix ? HowLong(*it.time_to_fix) : "–"; }
std::string DescribeRerunTime(const FlakyCost& it) {
  return it.RerunSeconds() > 0 ? FormatSeconds(it.RerunSeconds()) : "0";
}
std::size_t CountFailedRuns(const FlakyCost& it) { return it.failed_runs.size(); }

// "3 (5)", where 5 is the figure of the period before.
template <typename Value, typename Figure>
Text WithBefore(const Compared<Value>& it, const Figure& figure) {
  return fmt::to_string(std::invoke(figure, it.now)) + Dim(fmt::format(" ({})", std::invoke(figure, it.before)));
}

// Every column but the first and the last is a figure.
Table FiguresTable(const std::string& first, std::initializer_list<const char*> figures, const char* last = "") {
  Table table{{{first}}};
  for (const char* figure : figures) table.columns.push_back({figure, Column::Width::kNumber});
  table.columns.push_back({last});
  return table;
}

Table HeadlineOf(const WeeklyReport& report) {
  Table table = FiguresTable("", {"This period", "The one before"});
  const auto add = [&table](const char* name, const auto& it, const auto& figure) {
    table.rows.push_back({name, Strong(fmt::to_string(std::invoke(figure, it.now))),
                          fmt::to_string(std::invoke(figure, it.before)), ""});
  };
  const Duration length = report.period.to - report.period.from;
  add("Red", report.red, DescribeRed);
  add("Green", report.red, [](const RedTime& it) { return HowLong(it.green); });
  add("Unknown", report.red, [length](const RedTime& it) { return HowLong(length - it.red - it.green); });
  add("Failed runs", report.red, DescribeFailedRuns);
  add("Incidents opened", report.totals.incidents, &IncidentCounts::opened);
  add("Incidents closed", report.totals.incidents, &IncidentCounts::closed);
  add("Incidents still open", report.totals.incidents, &IncidentCounts::still_open);
  add("Median time to fix", report.totals.incidents, DescribeTimeToFix);
  add("Runs with a flaky failure", report.totals.flakes, CountFailedRuns);
  add("Re-run time", report.totals.flakes, DescribeRerunTime);
  return table;
}

void AddBreakdowns(const Asked& asked, const WeeklyReport& report, Document& document) {
  Table streams = FiguresTable("Hardware", {"Red", "Failed runs"});
  for (const auto& [stream, red] : report.red_by_stream)
    streams.rows.push_back(
        {PlaceOf(asked, stream), WithBefore(red, DescribeRed), WithBefore(red, DescribeFailedRuns), ""});
  if (streams.rows.size() > 1) document.Add(Section{.title = "By hardware", .id = "hardware"}).Add(std::move(streams));

  Table owners = FiguresTable(
      "Owner", {"Opened", "Closed", "Still open", "Time to fix", "Flaky failures", "Re-run time", "Issues to review"});
  for (const auto& [owner, it] : report.by_owner) {
    owners.rows.push_back(
        {owner.empty()
             ? Dim("nobody")
             : Text(owner).To(asked.Url(
                   "/weekly", {{"owner", owner}, {"from", asked.Parameter("from")}, {"to", asked.Parameter("to")}})),
         WithBefore(it.incidents, &IncidentCounts::opened), WithBefore(it.incidents, &IncidentCounts::closed),
         WithBefore(it.incidents, &IncidentCounts::still_open), WithBefore(it.incidents, DescribeTimeToFix),
         WithBefore(it.flakes, CountFailedRuns), WithBefore(it.flakes, DescribeRerunTime),
         std::to_string(it.issues_to_review), ""});
  }
  document.Add(Section{.title = "By owner", .id = "owners"}).Add(std::move(owners));
}

void AddTestLists(const Asked& asked, const WeeklyReport& report, Document& document) {
  Table flaky = FiguresTable("Test", {"Failed runs", "Retries", "Re-run time"}, "Owners");
  for (const auto& [name, owners, cost] : report.flaky_tests) {
    flaky.rows.push_back({TestText(asked, name.second), WithBefore(cost, CountFailedRuns),
                          WithBefore(cost, &FlakyCost::retries), WithBefore(cost, DescribeRerunTime),
                          text::JoinWithAnd(owners)});
  }
  document.Add(Section{.title = "The flaky tests that cost most", .id = "flaky"}).Add(std::move(flaky));
  Table slow = FiguresTable("Test", {"Time", "Hardware"}, "Owners");
  const auto describe = [](std::optional<double> seconds) { return seconds ? FormatSeconds(seconds) : "–"; };
  for (const auto& [name, stream, owners, seconds] : report.slowest_tests)
    slow.rows.push_back({TestText(asked, name.second), WithBefore(seconds, describe), PlaceOf(asked, stream),
                         text::JoinWithAnd(owners)});
  document.Add(Section{.title = "The slowest tests", .id = "slowest"}).Add(std::move(slow));
}

void AddWeeklyControls(const Asked& asked, history::Period period, Document& document) {
  const auto link_to = [&asked](const char* label, Time from, Time to) {
    return Link(label, from >= asked.now
                           ? ""
                           : asked.UrlWith(
                                 {{"from", text::FormatDate(from)}, {"to", text::FormatDate(to - kDay)}, {"at", ""}}));
  };
  const Time last_day = period.to - Duration(1);
  Form days = asked.FormWith(
      {{"from", "From", asked.Parameter("from"), "date"}, {"to", "To", asked.Parameter("to"), "date"}}, "Show");
  days.hidden.erase("at");
  document.controls.emplace_back(std::move(days));
  Parameters as_markdown = asked.query;
  as_markdown["format"] = "markdown";
  document.Add(Section{.only_on_page = true})
      .Say(Joined(
          {link_to("‹ Earlier week", period.from - history::kWeek, period.from),
           period.to < asked.now ? link_to("Later week ›", last_day + kDay, last_day + kDay + history::kWeek) : Text(),
           Link("Every owner", asked.Parameter("owner").empty() ? "" : asked.UrlWith({{"owner", ""}})),
           Link("Markdown to paste", asked.Url("/api/v1/weekly", as_markdown))},
          " · "));
}

}  // namespace

Document ShowWeekly(const Asked& asked, const WeeklyAnswer& answer) {
  const WeeklyReport& report = answer.report;
  const std::string owner = asked.Parameter("owner");
  Document document{"Weekly report",
                    fmt::format("{}, {} to {}{}", NameOfBranch(asked, asked.selection.wanted.branch),
                                text::FormatDate(report.period.from), text::FormatDate(report.period.to - Duration(1)),
                                owner.empty() ? "" : ", for " + owner)};
  AddWeeklyControls(asked, report.period, document);
  WarnIfPending(asked, document);
  if (report.red.now.runs == 0) {
    const auto last = history::LastRunBefore(asked.selection.streams, report.period.to);
    const std::string day = last ? text::FormatDate(last->run().time) : "";
    document.Warn("No run took place in this period." +
                  (last ? " The last was on " + Text(day).To(asked.Url("/weekly", {{"to", day}})) + "." : Text()));
  }
  Section& headline = document.Add(Section{.id = "headline"});
  headline.Add(HeadlineOf(report));
  headline.Say(
      Dim("Unknown is the time before the first run, and after an incomplete or overdue one. Below, a figure in "
          "brackets is that of the period before."));
  AddBreakdowns(asked, report, document);

  Section& incidents = document.Add(Section{"Incidents", "of failing tests, as they are now", "incidents"});
  Section& card = incidents.Add(Section{.layout = Section::Layout::kCard});
  const std::string word_for_model = WordForModel(asked);
  for (const ListedIncident& incident : answer.incidents.items) {
    Item& item = card.Add(IncidentItem(asked, incident, word_for_model));
    if (incident.end) item.remarks.front() += Dim(" · lasted " + HowLong(incident.end->time - incident.start));
  }
  incidents.Add(asked.Pager(answer.incidents.total, "#incidents"));

  Section& review = document.Add(Section{.title = "Known issues to review", .id = "known-issues"});
  Table& issues = review.Add(Table{{{"", Column::Width::kLong}, {"Why"}, {"Reason"}, {"Owners"}}});
  for (const IssueToReview& it : answer.to_review.items)
    issues.rows.push_back(
        {IssueTitle(asked, *it.listed), it.why, it.listed->issue.reason, text::JoinWithAnd(it.owners)});
  review.Add(asked.Pager(answer.to_review.total, "#known-issues"));
  AddTestLists(asked, report, document);
  return document;
}

}  // namespace tcid::views
