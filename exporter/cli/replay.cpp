#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/load_once.h"
#include "history/alerts.h"
#include "text/dates.h"
#include "text/encoding.h"
#include "text/strings.h"

namespace tcid::cli {
namespace {

using history::StartedAlert;

void PrintAlertsAsJson(const std::vector<StartedAlert>& alerts) {
  Print("[");
  for (const StartedAlert& started : alerts) {
    const history::Alert& alert = started.alert;
    nlohmann::ordered_json object{{"date", text::FormatDate(started.time)},
                                  {"alert", alert.name},
                                  {"hardware", alert.stream.hardware},
                                  {"suite", alert.stream.suite}};
    if (!alert.model.empty()) object["model"] = alert.model;
    object["run"] = started.run;
    if (!alert.reason.empty()) object["reason"] = alert.reason;
    object["summary"] = alert.summary;
    Print((&started == &alerts.front() ? "\n  " : ",\n  ") + object.dump());
  }
  Print(alerts.empty() ? "]\n" : "\n]\n");
}

void PrintAlertsAsText(const std::vector<StartedAlert>& alerts, const history::Timeline& timeline) {
  std::map<std::string_view, int> totals;
  for (const auto& [alert, time, run] : alerts) {
    const std::string subject = fmt::format("{}/{} {}", alert.stream.hardware, alert.stream.suite, alert.model);
    Print(fmt::format("{}  {:<19}  {:<36}  {}\n", text::FormatDate(time), alert.name, text::Printable(subject),
                      alert.summary));
    ++totals[alert.name];
  }
  std::int64_t runs = 0;
  for (const history::Stream& stream : timeline.streams) runs += std::ssize(stream.runs);
  Print(fmt::format("{}{} would have started. The history has {}.\n", alerts.empty() ? "" : "\n",
                    text::Plural(std::ssize(alerts), "alert"), text::Plural(runs, "run")));
  for (const auto& [name, count] : totals) Print(fmt::format("{:>7}  {}\n", count, name));
}

}  // namespace

ExitCode PrintReplay(const Options& options) {
  const auto loaded = LoadOnce(options);
  if (!loaded) return Refuse(loaded.error().message);
  std::vector<StartedAlert> alerts = history::Replay(*loaded->timeline);
  std::erase_if(alerts, [&options](const StartedAlert& started) { return started.time < options.since; });
  options.format == OutputFormat::kJson ? PrintAlertsAsJson(alerts) : PrintAlertsAsText(alerts, *loaded->timeline);
  return loaded->Verdict();
}

}  // namespace tcid::cli
