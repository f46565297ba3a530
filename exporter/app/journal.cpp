#include "app/journal.h"

#include <fmt/format.h>

#include "logging/log.h"
#include "text/dates.h"
#include "text/strings.h"

namespace tcid::app {
namespace {

void LogWhatIsNew(logging::Level level, std::set<std::string> lines, std::set<std::string>& logged) {
  for (const std::string& line : lines) {
    if (!line.empty() && !logged.contains(line)) logging::Write(level, line);
  }
  logged = std::move(lines);
}

}  // namespace

std::string DescribeUnmatchedNames(const history::Scene& scene) {
  const std::vector<std::string> names = scene.UnmatchedImportantNames();
  if (names.empty() || scene.runs().empty()) return "";
  return fmt::format("important_models: no model matches {}", fmt::join(names, ", "));
}

void Journal::NoteScene(const history::Scene& scene) {
  Lines served;
  for (const history::RunView& view : scene.runs()) {
    const Counts& counts = view.headline()[analysis::Scope::kAll].counts;
    served.insert(fmt::format("{}/{}: serving run {} with {}, {} and {} failing", view.lane().id.hardware,
                              view.lane().id.suite, view.headline().id,
                              text::Plural(view.headline().present_models, "model"),
                              text::Plural(counts.Total(), "test"), counts.Failing()));
  }
  LogWhatIsNew(logging::Level::kInfo, std::move(served), served_);
  LogWhatIsNew(logging::Level::kWarn, {DescribeUnmatchedNames(scene)}, unmatched_);
}

void Journal::NoteHeldRuns(const history::Timeline& timeline) {
  Lines held;
  for (const history::Lane& lane : timeline.lanes) {
    if (!lane.held) continue;
    held.insert(fmt::format("{}/{}: run {} is held back, waiting for {} until {}", lane.id.hardware, lane.id.suite,
                            lane.held->id, lane.held->waits_for, text::FormatTime(lane.held->until)));
  }
  LogWhatIsNew(logging::Level::kInfo, std::move(held), held_);
}

void Journal::NoteStatus(const metrics::DaemonStatus& status) {
  Lines down;
  for (const metrics::SourceStatus& source : status.sources) {
    if (source.up == false) down.insert(DescribeDownSource(source));
    if (source.up == true && down_sources_.erase(source.name) > 0) logging::Info("source {} is up again", source.name);
    if (source.up == false) down_sources_.insert(source.name);
  }
  LogWhatIsNew(logging::Level::kWarn, std::move(down), down_);

  const bool store_is_down = !status.store_problem.empty();
  if (store_is_down && !store_was_down_) {
    logging::Error("cannot write the store: {}; still serving the last runs, and new drops will be read once it works",
                   status.store_problem);
  }
  if (!store_is_down && store_was_down_) logging::Info("the store can be written again");
  store_was_down_ = store_is_down;
  if (status.ready && !std::exchange(was_ready_, true)) logging::Info("ready");
}

std::string DescribeDownSource(const metrics::SourceStatus& source) {
  return fmt::format("{}: {}; source {} is down", source.location, source.problem, source.name);
}

}  // namespace tcid::app
