#include "metrics/open_metrics.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <limits>

namespace tcid::metrics {
namespace {

std::string NameAndLabels(const PastSeries& series) {
  std::string text = std::string(series.gauge.name) + '{';
  for (const Label& label : series.labels) {
    if (label.name == "__name__") continue;
    if (!text.ends_with('{')) text += ',';
    text.append(label.name).append("=\"");
    for (const char c : label.value) {
      if (c == '\\' || c == '"' || c == '\n') text += '\\';
      text += c == '\n' ? 'n' : c;
    }
    text += '"';
  }
  return text + '}';
}

}  // namespace

void WriteOpenMetrics(const history::Timeline& timeline, const Selection& selection,
                      const std::function<void(std::string_view)>& write) {
  const Gauge* announced = nullptr;
  fmt::memory_buffer lines;
  const auto write_series = [&](const PastSeries& series) {
    if (std::exchange(announced, &series.gauge) != &series.gauge) {
      write(fmt::format("# HELP {0} {1}\n# TYPE {0} gauge\n", series.gauge.name, series.gauge.help));
    }
    const std::string start = NameAndLabels(series);
    lines.clear();
    for (const Sample& sample : series.samples) {
      if (!sample.value) continue;
      fmt::format_to(fmt::appender(lines), FMT_COMPILE("{} {} {}\n"), start, *sample.value, UnixSeconds(sample.time));
    }
    write({lines.data(), lines.size()});
  };
  std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();
  if (ReadPast(timeline, selection, unlimited, write_series)) write("# EOF\n");
}

}  // namespace tcid::metrics
