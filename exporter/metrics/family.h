#pragma once

#include <prometheus/metric_family.h>

#include <string>
#include <vector>

#include "metrics/gauges.h"

namespace tcid::metrics {

// Collects one of prometheus-cpp's families. A name that ends in _total makes a counter, any other a gauge.
class Family : public Sink {
 public:
  Family(std::string_view name, std::string_view help);

  // Labels for every series that is added from now on. They must outlive those calls.
  void SetCommonLabels(std::vector<Label> labels) { common_ = std::move(labels); }

  std::size_t size() const { return family_.front().metric.size(); }

  // The exposition text. Empty if there is no series.
  std::string Text() const;

 private:
  void Take(std::span<const Label> labels, double value) override;

  std::vector<prometheus::MetricFamily> family_;  // A list of one, which is what the serializer takes.
  std::vector<Label> common_;
};

// The text of a family with one series and no labels.
std::string SingleSeries(std::string_view name, std::string_view help, double value);

}  // namespace tcid::metrics
