#include "metrics/gauges.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "text/encoding.h"
#include "text/strings.h"

namespace tcid::metrics {

std::vector<Label> LabelsOf(const StreamId& stream) {
  std::vector<Label> labels{{"hardware", stream.hardware}, {"suite", stream.suite}};
  if (!stream.branch.empty()) labels.push_back({"branch", stream.branch});
  return labels;
}

void Sink::Add(std::span<const Label> labels, double value) {
  // The exposition text has 16 digits. With at most 15, a scraped sample is exactly the one that remote read sends.
  if (value != std::floor(value)) {
    const double magnitude = std::abs(value);
    const double scale = magnitude < 1 ? 1e15 : (magnitude < 1e9 ? 1e6 : 1e3);
    value = std::round(value * scale) / scale;
  }
  const auto is_plain = [](const Label& label) {
    return std::ranges::all_of(label.value, [](char c) { return (c >= ' ' && c <= '~') || c == '\n'; });
  };
  if (std::ranges::all_of(labels, is_plain)) return Take(labels, value);
  // A name may hold control characters, which would act on the terminal of whoever reads the series. The exposition
  // format escapes only the line break.
  std::deque<std::string> values;
  std::vector<Label> printable;
  for (const Label& label : labels) {
    std::vector<std::string> lines;
    for (const std::string_view line : text::Split(label.value, '\n')) lines.push_back(text::Printable(line));
    printable.push_back({label.name, values.emplace_back(fmt::format("{}", fmt::join(lines, "\n")))});
  }
  Take(printable, value);
}

void Gauge::Collect(const history::RunView& view, Sink& sink) const {
  const bool must_wait =
      view.stream().findings_pending && (depends_on == DependsOn::kEarlierRuns || depends_on == DependsOn::kEverything);
  if (of_run != nullptr && !must_wait) of_run(view, sink);
}

std::span<const Gauge> Gauges() {
  static const std::vector<Gauge> kGauges = [] {
    std::vector<Gauge> all;
    for (const auto& part :
         {ModelGauges(), TestGauges(), RunGauges(), FindingGauges(), RankingGauges(), IncidentGauges(), WeeklyGauges()})
      all.insert(all.end(), part.begin(), part.end());
    std::ranges::sort(all, {}, &Gauge::name);
    return all;
  }();
  return kGauges;
}

}  // namespace tcid::metrics
