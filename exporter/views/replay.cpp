#include "views/replay.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "text/dates.h"
#include "text/encoding.h"
#include "text/strings.h"

namespace tcid::views {
namespace {

// "3 tests began to fail: test_a and 2 more; ended on 2026-03-04 (passed)"
std::string DescribeStartedAlert(const history::StartedAlert& started) {
  std::string words = started.alert.summary;
  if (const auto& broken = started.alert.broken; broken && !broken->tests.empty()) {
    words += ": " + text::Abridge(broken->tests.front(), 120);
    if (broken->size() > 1) words += fmt::format(" and {} more", broken->size() - 1);
  }
  if (!started.end) return words;
  words += "; ended on " + text::FormatDate(started.end->time);
  return started.end->outcome.empty() ? words : fmt::format("{} ({})", words, started.end->outcome);
}

struct EndOfAlert : history::AlertEnd {
  bool is_regression;
};

Fields<EndOfAlert> FieldsOf(Of<EndOfAlert>) {
  return {"",
          {{"date", [](auto& it) { return text::FormatDate(it.time); }},
           {"run", &EndOfAlert::run},
           {"outcome", [](auto& it) { return IfSet(it.is_regression ? std::optional(it.outcome) : std::nullopt); },
            "What became of a regression's tests."}}};
}

}  // namespace

Fields<history::StartedAlert> FieldsOf(Of<history::StartedAlert>) {
  const auto end = [](const history::StartedAlert& it) {
    return it.end ? std::optional(EndOfAlert{*it.end, it.alert.broken.has_value()}) : std::nullopt;
  };
  return {"ReplayedAlert",
          {{"date", [](auto& it) { return text::FormatDate(it.time); }, "When it would have started."},
           {"alert", [](auto& it) { return it.alert.name; }},
           {[](auto& it) { return it.alert.stream; }},
           {"model", [](auto& it) { return IfSet(OrNull(it.alert.model)); }},
           {"run", &history::StartedAlert::run},
           {"reason", [](auto& it) { return IfSet(OrNull(it.alert.reason)); }, "Why the job is incomplete."},
           {[](auto& it) { return AlertDetails{it.alert}; }},
           {"end", end, "Null if it is still open."}}};
}

std::string ReplayAsJson(const std::vector<history::StartedAlert>& alerts) {
  std::string lines;
  for (const history::StartedAlert& started : alerts)
    lines += (lines.empty() ? "\n  " : ",\n  ") + ToJson(started).dump();
  return "[" + lines + (alerts.empty() ? "]\n" : "\n]\n");
}

std::string ReplayAsText(const std::vector<history::StartedAlert>& alerts, std::int64_t runs) {
  std::string lines;
  std::map<std::string_view, int> totals;
  std::set<std::string_view> incidents;
  for (const history::StartedAlert& started : alerts) {
    const history::Alert& alert = started.alert;
    const std::string subject = alert.stream.Describe() + " " + alert.model;
    lines += fmt::format("{}  {:<19}  {:<36}  {}\n", text::FormatDate(started.time), alert.name,
                         text::Printable(subject), text::Printable(DescribeStartedAlert(started)));
    ++totals[alert.name];
    incidents.insert(alert.incident.id);
  }
  lines += fmt::format("{}{} would have started. The history has {}.\n", alerts.empty() ? "" : "\n",
                       text::Plural(std::ssize(alerts), "alert"), text::Plural(runs, "run"));
  for (const auto& [name, count] : totals) lines += fmt::format("{:>7}  {}\n", count, name);
  if (!alerts.empty()) lines += fmt::format("They make {}.\n", text::Plural(std::ssize(incidents), "incident"));
  return lines;
}

}  // namespace tcid::views
