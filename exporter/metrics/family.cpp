#include "metrics/family.h"

#include <prometheus/text_serializer.h>

namespace tcid::metrics {

Family::Family(std::string_view name, std::string_view help)
    : family_{{.name = std::string(name),
               .help = std::string(help),
               .type = name.ends_with("_total") ? prometheus::MetricType::Counter : prometheus::MetricType::Gauge}} {}

std::string Family::Text() const { return size() == 0 ? "" : prometheus::TextSerializer().Serialize(family_); }

void Family::Take(std::span<const Label> labels, double value) {
  prometheus::ClientMetric& series = family_.front().metric.emplace_back();
  series.gauge.value = series.counter.value = value;
  series.label.reserve(common_.size() + labels.size());
  for (const std::span<const Label> part : {std::span<const Label>(common_), labels}) {
    for (const Label& label : part) {
      if (!label.value.empty()) series.label.push_back({std::string(label.name), std::string(label.value)});
    }
  }
}

std::string SingleSeries(std::string_view name, std::string_view help, double value) {
  Family family(name, help);
  family.Add({}, value);
  return family.Text();
}

}  // namespace tcid::metrics
