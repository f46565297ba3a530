#include "metrics/past.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "metrics/series_recorder.h"
#include "results/sorted.h"

namespace tcid::metrics {
namespace {

using history::Timeline;
using Occasion = SeriesRecorder::Occasion;

// Recording gives up as soon as its weight, an estimate in samples, is over the budget. Up to this weight it always
// goes on, so that a small budget is checked against the exact count.
constexpr std::int64_t kWeightAlwaysAllowed = 500'000;

// Null if a matcher rules out every series with these labels.
std::unique_ptr<SeriesRecorder> RecorderFor(std::vector<Label> common, const Selection& selection) {
  std::vector<const Matcher*> undecided;
  for (const Matcher& matcher : selection.matchers) {
    const auto label = std::ranges::find(common, std::string_view(matcher.name()), &Label::name);
    if (label == common.end()) {
      undecided.push_back(&matcher);
    } else if (!matcher.Accepts(label->value)) {
      return nullptr;
    }
  }
  return std::make_unique<SeriesRecorder>(std::move(common), undecided);
}

// The change times that bear on the window, from the last one before it.
std::vector<Time> ChangeTimesFor(const Timeline& timeline, const Selection& selection) {
  std::vector<Time> change_times = timeline.ChangeTimes();
  change_times.erase(std::ranges::upper_bound(change_times, selection.end), change_times.end());
  const auto inside = std::ranges::upper_bound(change_times, selection.start);
  if (inside != change_times.begin()) change_times.erase(change_times.begin(), std::prev(inside));
  return change_times;
}

// The times at which every series that exists has a sample.
std::vector<Time> GridFor(const Selection& selection, Time first_change) {
  const Time start = std::max(selection.start, first_change);
  std::vector<Time> grid = selection.instants;
  for (Time midnight = Midnight(start); midnight <= selection.end; midnight += kDay) grid.push_back(midnight);
  std::erase_if(grid, [&](Time time) { return time < start || time > selection.end; });
  SortUnique(grid);
  return grid;
}

void FillSamples(const std::vector<Sample>& changes, const std::vector<Time>& grid, Time start,
                 std::vector<Sample>& samples) {
  samples.clear();
  auto tick = std::ranges::lower_bound(grid, changes.front().time);
  for (auto change = changes.begin(); change != changes.end(); ++change) {
    if (change->time >= start) samples.push_back(*change);
    const Time until = std::next(change) == changes.end() ? Time::max() : std::next(change)->time;
    if (!change->value && until == Time::max()) break;
    for (; tick != grid.end() && *tick < until; ++tick) {
      if (change->value && *tick != change->time) samples.push_back({*tick, change->value});
    }
  }
}

// Null if the stream has no series at that time.
const history::RunView* ViewOf(const history::Stream& stream, const std::deque<history::LatestRuns>& branches) {
  for (const history::LatestRuns& latest : branches) {
    for (const history::RunView& view : latest.runs()) {
      if (&view.stream() == &stream) return &view;
    }
  }
  return nullptr;
}

class GaugeReader {
 public:
  GaugeReader(const Timeline& timeline, const Gauge& gauge, const Selection& selection)
      : timeline_(timeline), gauge_(gauge) {
    std::vector<Label> common{{"__name__", gauge.name}};
    for (const auto& [name, value] : timeline.config->history.labels) common.push_back({name, value});
    if (gauge.of_all_runs != nullptr) all_runs_recorder_ = RecorderFor(common, selection);
    if (gauge.of_run == nullptr) return;
    for (const history::Stream& stream : timeline.streams) {
      std::vector<Label> of_stream = common;
      std::ranges::copy(LabelsOf(stream.id), std::back_inserter(of_stream));
      if (auto recorder = RecorderFor(std::move(of_stream), selection))
        streams_.push_back({&stream, std::move(recorder)});
    }
  }

  bool is_idle() const { return streams_.empty() && !all_runs_recorder_; }

  // Returns the weight of all that has been recorded.
  std::int64_t Record(Time time) {
    const std::deque<history::LatestRuns> branches = history::LatestOfEachBranch(timeline_, time);
    std::int64_t weight = 0;
    for (StreamRecorder& stream : streams_) {
      const history::RunView* view = ViewOf(*stream.stream, branches);
      const history::PastRun* run = view == nullptr ? nullptr : &view->run();
      if (run != stream.shown || gauge_.DependsOnOtherStreams()) {
        stream.recorder->BeginRound(time, run == stream.shown ? Occasion::kOtherChange : Occasion::kOwnRun);
        if (run != nullptr) gauge_.Collect(*view, *stream.recorder);
        stream.recorder->EndRound();
      }
      stream.shown = run;
      weight += stream.recorder->weight();
    }
    if (!all_runs_recorder_) return weight;
    all_runs_recorder_->BeginRound(time, Occasion::kOtherChange);
    gauge_.of_all_runs(branches.front(), *all_runs_recorder_);
    all_runs_recorder_->EndRound();
    return weight + all_runs_recorder_->weight();
  }

  struct Found {
    std::vector<Label> labels;
    const std::vector<Sample>* changes;
  };

  std::vector<Found> SortedSeries() const {
    std::vector<Found> found;
    const auto add = [&found](const SeriesRecorder& recorder) {
      for (const SeriesRecorder::Series& series : recorder.series()) {
        if (series.wanted) found.push_back({recorder.LabelsOf(series), &series.changes});
      }
    };
    for (const StreamRecorder& stream : streams_) add(*stream.recorder);
    if (all_runs_recorder_) add(*all_runs_recorder_);
    std::ranges::sort(found, {}, &Found::labels);
    return found;
  }

 private:
  struct StreamRecorder {
    const history::Stream* stream;
    std::unique_ptr<SeriesRecorder> recorder;
    const history::PastRun* shown = nullptr;
  };

  const Timeline& timeline_;
  const Gauge& gauge_;
  std::vector<StreamRecorder> streams_;
  std::unique_ptr<SeriesRecorder> all_runs_recorder_;
};

}  // namespace

Result<void> ReadPast(const Timeline& timeline, const Selection& selection, std::int64_t& budget,
                      const std::function<void(const PastSeries&)>& visit) {
  const std::vector<Time> change_times = ChangeTimesFor(timeline, selection);
  if (change_times.empty() || selection.end < selection.start) return {};
  const std::vector<Time> grid = GridFor(selection, change_times.front());
  const auto too_large = [&timeline] {
    return Fail(Fault::kOverLimit, fmt::format("the answer would exceed the limit of {} samples (history.max_samples); "
                                               "ask for fewer series or a shorter time",
                                               timeline.config->history.max_samples));
  };
  std::vector<Sample> samples;
  for (const Gauge& gauge : Gauges()) {
    GaugeReader reader(timeline, gauge, selection);
    if (reader.is_idle()) continue;
    for (const Time time : change_times) {
      if (reader.Record(time) > std::max(budget, kWeightAlwaysAllowed)) return too_large();
    }
    for (const auto& [labels, changes] : reader.SortedSeries()) {
      FillSamples(*changes, grid, selection.start, samples);
      budget -= std::ssize(samples);
      if (budget < 0) return too_large();
      if (!samples.empty()) visit({gauge, labels, samples});
    }
  }
  return {};
}

}  // namespace tcid::metrics
