#include "views/triage/weekly.h"

#include <fmt/core.h>

#include "views/document/writers.h"
#include "views/questions/questions.h"
#include "views/questions/summary.h"

namespace tcid::views {

using history::Compared;
using history::WeeklyReport;

namespace {

double SecondsOf(Duration duration) { return std::chrono::duration<double>(duration).count(); }

}  // namespace

// The period's own fields, and the same again under `before`.
template <typename Value>
Fields<Compared<Value>> FieldsOf(Of<Compared<Value>>) {
  return {"", {{&Compared<Value>::now}, {"before", &Compared<Value>::before, "In the period before."}}};
}

Fields<history::RedTime> FieldsOf(Of<history::RedTime>) {
  using It = history::RedTime;
  return {"RedTime",
          {{"red_seconds", [](auto& it) { return SecondsOf(it.red); }},
           {"green_seconds", [](auto& it) { return SecondsOf(it.green); }, "The rest of the period is unknown."},
           {"runs", &It::runs},
           {"failed_runs", &It::failed_runs}}};
}

Fields<history::IncidentCounts> FieldsOf(Of<history::IncidentCounts>) {
  using It = history::IncidentCounts;
  const auto to_fix = [](const It& it) {
    return it.time_to_fix ? std::optional(SecondsOf(*it.time_to_fix)) : std::nullopt;
  };
  return {"IncidentCounts",
          {{"opened", &It::opened},
           {"closed", &It::closed},
           {"still_open", &It::still_open, "At the period's end."},
           {"time_to_fix_seconds", to_fix, "The median of those that were fixed."}}};
}

Fields<history::FlakyCost> FieldsOf(Of<history::FlakyCost>) {
  using It = history::FlakyCost;
  return {"FlakyCost",
          {{"failed_runs", [](auto& it) { return it.failed_runs.size(); }},
           {"retries", &It::retries},
           {"rerun_seconds", &It::RerunSeconds}}};
}

Fields<history::ModelAndId> FieldsOf(Of<history::ModelAndId>) {
  return {"", {{"model", &history::ModelAndId::first}, {"test", &history::ModelAndId::second}}};
}

Fields<WeeklyReport::FlakyTest> FieldsOf(Of<WeeklyReport::FlakyTest>) {
  using It = WeeklyReport::FlakyTest;
  return {"", {{&It::name}, {"owners", &It::owners}, {&It::cost}}};
}

Fields<WeeklyReport::SlowTest> FieldsOf(Of<WeeklyReport::SlowTest>) {
  using It = WeeklyReport::SlowTest;
  return {"",
          {{&It::name},
           {&It::stream},
           {"owners", &It::owners},
           {"seconds", [](auto& it) { return it.seconds.now; }},
           {"seconds_before", [](auto& it) { return it.seconds.before; }}}};
}

Fields<WeeklyReport::Totals> FieldsOf(Of<WeeklyReport::Totals>) {
  using It = WeeklyReport::Totals;
  return {"",
          {{"incident_counts", &It::incidents}, {"flakes", &It::flakes}, {"issues_to_review", &It::issues_to_review}}};
}

using RedOfStream = std::pair<const StreamId, Compared<history::RedTime>>;
Fields<RedOfStream> FieldsOf(Of<RedOfStream>) { return {"", {{&RedOfStream::first}, {&RedOfStream::second}}}; }

using TotalsOfOwner = std::pair<const std::string, WeeklyReport::Totals>;
Fields<TotalsOfOwner> FieldsOf(Of<TotalsOfOwner>) {
  return {
      "",
      {{"owner", [](auto& it) { return OrNull(it.first); }, "Null for what nobody owns."}, {&TotalsOfOwner::second}}};
}

Fields<IssueToReview> FieldsOf(Of<IssueToReview>) {
  return {
      "",
      {{[](auto& it) { return ShownIssue(it); }}, {"owners", &IssueToReview::owners}, {"why", &IssueToReview::why}}};
}

Fields<WeeklyAnswer> FieldsOf(Of<WeeklyAnswer>) {
  const auto entries = [](const auto& map) { return std::vector(map.begin(), map.end()); };
  return {
      "WeeklyReport",
      {{"from", [](auto& it) { return it.report.period.from; }},
       {"to", [](auto& it) { return it.report.period.to; }, "The first moment after the period."},
       {"pending", &WeeklyAnswer::is_pending, kPendingMeans},
       {"red", [](auto& it) { return it.report.red; }, "Red on any hardware, and green on all."},
       {"red_by_hardware", [entries](auto& it) { return entries(it.report.red_by_stream); }},
       {[](auto& it) { return it.report.totals; }},
       {"by_owner", [entries](auto& it) { return entries(it.report.by_owner); }},
       {"incidents", &WeeklyAnswer::incidents, "Those of failing tests that were open in the period, as they are now."},
       {"flaky_tests", [](auto& it) { return it.report.flaky_tests; }, "The ten that cost most."},
       {"known_issues", &WeeklyAnswer::to_review, "Those to review, as of now."},
       {"slowest_tests", [](auto& it) { return it.report.slowest_tests; }}}};
}

namespace {

// A date stands for its whole day.
OrRefusal<std::optional<Time>> EdgeOfPeriod(const Asked& asked, const std::string& name, Duration after_midnight) {
  const std::string given = asked.Parameter(name);
  if (const std::optional<Time> day = text::ParseDate(given)) return *day + after_midnight;
  if (const std::optional<Time> time = text::ParseZonedTime(given); time || given.empty()) return time;
  return BadRequest(fmt::format("{} must be a date such as 2026-03-01, and not {}", name, given));
}

OrRefusal<history::Period> PeriodOf(const Asked& asked) {
  const auto from = EdgeOfPeriod(asked, "from", Duration(0));
  const auto to = EdgeOfPeriod(asked, "to", kDay);
  if (!from || !to) return Refuse(from ? to.error() : from.error());
  const Time last = asked.selection.past ? asked.selection.now + Duration(1) : asked.now;
  const Time end = std::min(last, to->value_or(from->value_or(last) + history::kWeek));
  const history::Period period{from->value_or(end - history::kWeek), end};
  if (period.from >= period.to) return BadRequest("from must be in the past, and not after to");
  if (period.to - period.from > 366 * kDay) return BadRequest("the period must be at most 366 days");
  return period;
}

OrRefusal<WeeklyAnswer> AnswerWeekly(Asked& asked) {
  const OrRefusal<history::Period> period = PeriodOf(asked);
  if (!period) return Refuse(period.error());
  const std::string owner = asked.Parameter("owner");
  const auto has_owner = [&owner](const history::ListedIssue& it) { return it.issue.owner == owner; };
  if (const auto known = NarrowingOf(asked); !known && std::ranges::none_of(asked.timeline.known_issues, has_owner))
    return Refuse(known.error());
  WeeklyAnswer answer{
      .report = history::MakeWeeklyReport(asked.timeline, asked.selection.runs, *period, owner, asked.now),
      .is_pending = asked.selection.IsPending()};
  answer.incidents = ListIncidents(std::move(answer.report.incidents), asked);
  answer.to_review = asked.paging.Cut(answer.report.to_review).As([&asked](const WeeklyReport::Review& it) {
    return IssueToReview{ShowIssue(asked, *it.listed), it.owners, it.why};
  });
  return answer;
}

// Its links have the exporter's whole address, since it is read elsewhere.
OrRefusal<Reply> WeeklyMarkdown(Asked& asked) {
  asked.prefix = asked.timeline.config->external_url;
  return AnswerWeekly(asked).map([&asked](const WeeklyAnswer& answer) {
    return Reply{.content_type = "text/markdown; charset=utf-8",
                 .body = AsMarkdown(ShowWeekly(asked, answer), MarkdownPlace::kComment, "the page lists them")};
  });
}

}  // namespace

Question WeeklyQuestion() {
  Question question = Answered({.page_path = "/weekly",
                                .api_path = "/api/v1/weekly",
                                .name = "weekly",
                                .tab = "Weekly",
                                .summary = "A week beside the week before. `report --weekly` prints the same.",
                                .parameters = {{"from", "The first day. By default 7 days before the end."},
                                               {"to", "The last day. By default a week after from, or else now."},
                                               {"owner", "Only what concerns this owner."},
                                               {"format", "By default json.", {"json", "markdown"}}},
                                .per_page = 20},
                               AnswerWeekly, ShowWeekly);
  question.api_reply = [json = question.json](Asked& asked) {
    if (asked.Parameter("format") == "markdown") return WeeklyMarkdown(asked);
    return json(asked).map([&asked](Json it) { return JsonReply(WithPaging(std::move(it), asked)); });
  };
  return question;
}

}  // namespace tcid::views
