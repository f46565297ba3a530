#include "metrics/past.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "metrics/series_recorder.h"

namespace tcid::metrics {
namespace {

using history::Timeline;
using Occasion = SeriesRecorder::Occasion;

// Recording stops early once it holds more than the answer may, but a small budget is left to the exact count.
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

// The moments that bear on the window, from the last one before it.
std::vector<Time> MomentsFor(const Timeline& timeline, const Selection& selection) {
  std::vector<Time> moments = timeline.Moments();
  moments.erase(std::ranges::upper_bound(moments, selection.end), moments.end());
  const auto inside = std::ranges::upper_bound(moments, selection.start);
  if (inside != moments.begin()) moments.erase(moments.begin(), std::prev(inside));
  return moments;
}

// The times at which every series that exists has a sample.
std::vector<Time> GridFor(const Selection& selection, Time first_moment) {
  const Time start = std::max(selection.start, first_moment);
  std::vector<Time> grid = selection.instants;
  for (Time midnight = Midnight(start); midnight <= selection.end; midnight += kDay) grid.push_back(midnight);
  std::erase_if(grid, [&](Time time) { return time < start || time > selection.end; });
  std::ranges::sort(grid);
  grid.erase(std::unique(grid.begin(), grid.end()), grid.end());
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

class GaugeReader {
 public:
  GaugeReader(const Timeline& timeline, const Gauge& gauge, const Selection& selection)
      : timeline_(timeline), gauge_(gauge) {
    std::vector<Label> common{{"__name__", gauge.name}};
    for (const auto& [name, value] : timeline.config->history.labels) common.push_back({name, value});
    if (gauge.of_scene != nullptr) scene_recorder_ = RecorderFor(common, selection);
    if (gauge.of_run == nullptr) return;
    for (const history::Lane& lane : timeline.lanes) {
      std::vector<Label> of_lane = common;
      of_lane.insert(of_lane.end(), {{"hardware", lane.id.hardware}, {"suite", lane.id.suite}});
      if (auto recorder = RecorderFor(std::move(of_lane), selection)) lanes_.push_back({&lane, std::move(recorder)});
    }
  }

  bool is_idle() const { return lanes_.empty() && !scene_recorder_; }

  // Returns the weight of all that has been recorded.
  std::int64_t Record(Time moment) {
    const history::Scene scene(timeline_, moment);
    std::int64_t weight = 0;
    for (LaneRecorder& lane : lanes_) {
      const auto view =
          std::ranges::find(scene.runs(), lane.lane, [](const history::RunView& it) { return &it.lane(); });
      const history::PastRun* run = view == scene.runs().end() ? nullptr : &view->run();
      if (run != lane.shown || gauge_.DependsOnOtherLanes()) {
        lane.recorder->BeginRound(moment, run == lane.shown ? Occasion::kOtherChange : Occasion::kOwnRun);
        if (run != nullptr) gauge_.Collect(*view, *lane.recorder);
        lane.recorder->EndRound();
      }
      lane.shown = run;
      weight += lane.recorder->weight();
    }
    if (!scene_recorder_) return weight;
    scene_recorder_->BeginRound(moment, Occasion::kOtherChange);
    gauge_.of_scene(scene, *scene_recorder_);
    scene_recorder_->EndRound();
    return weight + scene_recorder_->weight();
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
    for (const LaneRecorder& lane : lanes_) add(*lane.recorder);
    if (scene_recorder_) add(*scene_recorder_);
    std::ranges::sort(found, {}, &Found::labels);
    return found;
  }

 private:
  struct LaneRecorder {
    const history::Lane* lane;
    std::unique_ptr<SeriesRecorder> recorder;
    const history::PastRun* shown = nullptr;
  };

  const Timeline& timeline_;
  const Gauge& gauge_;
  std::vector<LaneRecorder> lanes_;
  std::unique_ptr<SeriesRecorder> scene_recorder_;
};

}  // namespace

Result<void> ReadPast(const Timeline& timeline, const Selection& selection, std::int64_t& budget,
                      const std::function<void(const PastSeries&)>& visit) {
  const std::vector<Time> moments = MomentsFor(timeline, selection);
  if (moments.empty() || selection.end < selection.start) return {};
  const std::vector<Time> grid = GridFor(selection, moments.front());
  const auto too_large = [&timeline] {
    return Fail(Fault::kOverLimit, fmt::format("the answer would exceed the limit of {} samples (history.max_samples); "
                                               "ask for fewer series or a shorter time",
                                               timeline.config->history.max_samples));
  };
  std::vector<Sample> samples;
  for (const Gauge& gauge : Gauges()) {
    GaugeReader reader(timeline, gauge, selection);
    if (reader.is_idle()) continue;
    for (const Time moment : moments) {
      if (reader.Record(moment) > std::max(budget, kWeightAlwaysAllowed)) return too_large();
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
