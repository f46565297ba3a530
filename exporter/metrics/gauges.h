#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "history/latest_runs.h"

// The gauges that describe runs, defined once for /metrics, remote read and export.
namespace tcid::metrics {

struct Label {
  std::string_view name;
  std::string_view value;  // Valid UTF-8. Empty means unknown, and the label is left out.

  auto operator<=>(const Label&) const = default;
};

// The labels that all series of a stream have. They point into `stream`.
std::vector<Label> LabelsOf(const StreamId& stream);

// Receives the series of one gauge, each once. The labels are valid only during the call.
class Sink {
 public:
  virtual ~Sink() = default;

  void Add(std::span<const Label> labels, double value);
  void Add(std::initializer_list<Label> labels, double value) { Add(std::span(labels), value); }

  template <typename Number>
  void AddIfKnown(std::initializer_list<Label> labels, const std::optional<Number>& value) {
    if (value) Add(labels, static_cast<double>(*value));
  }
  void AddIfAny(std::initializer_list<Label> labels, double value) {
    if (value != 0) Add(labels, value);
  }

 private:
  virtual void Take(std::span<const Label> labels, double value) = 0;
};

// What a gauge's series in one stream depend on.
enum class DependsOn {
  kCounts,        // The stream's run alone.
  kEarlierRuns,   // Also the runs before it, so that a first import has to wait.
  kOtherStreams,  // Also the present runs of other streams.
  kEverything,    // Both.
};

struct Gauge {
  std::string_view name;
  std::string_view help;
  DependsOn depends_on = DependsOn::kCounts;
  // Either may be null. The caller adds the stream's labels to the series of a run. The second sees the default branch.
  void (*of_run)(const history::RunView&, Sink&) = nullptr;
  void (*of_all_runs)(const history::LatestRuns&, Sink&) = nullptr;

  bool DependsOnOtherStreams() const {
    return depends_on == DependsOn::kOtherStreams || depends_on == DependsOn::kEverything;
  }
  void Collect(const history::RunView& view, Sink& sink) const;
};

// A test's id as the value of a label, which is cut short if need be.
std::string TestLabel(const std::string& id);

// By name.
std::span<const Gauge> Gauges();

// The parts of that list.
std::vector<Gauge> IncidentGauges();
std::vector<Gauge> ModelGauges();
std::vector<Gauge> TestGauges();
std::vector<Gauge> RunGauges();
std::vector<Gauge> FindingGauges();
std::vector<Gauge> RankingGauges();
std::vector<Gauge> WeeklyGauges();

}  // namespace tcid::metrics
