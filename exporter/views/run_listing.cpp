#include "views/run_listing.h"

#include <algorithm>
#include <array>

#include "history/latest_runs.h"
#include "history/when.h"
#include "views/site/selection.h"

namespace tcid::views {
namespace {

struct RunPlace {
  const history::Stream* stream;
  const history::PastRun* run;
  std::size_t position;  // Past the end of the stream's runs for one that is held back.
};

std::vector<RunPlace> NewestFirst(const Selection& selection) {
  std::vector<RunPlace> places;
  for (const history::Stream* stream : selection.streams) {
    const std::ptrdiff_t merged = std::ssize(places);
    for (std::size_t index = stream->arriving.size(); index-- > 0;) {
      const history::PastRun& run = stream->arriving[index].run;
      if (run.findings != stream->runs.back().findings) places.push_back({stream, &run, stream->runs.size() + index});
    }
    for (std::size_t position = stream->runs.size(); position-- > 0;) {
      places.push_back({stream, &stream->runs[position], position});
    }
    std::inplace_merge(places.begin(), places.begin() + merged, places.end(),
                       [](const RunPlace& a, const RunPlace& b) { return a.run->time > b.run->time; });
  }
  return places;
}

// As the start page counts them for this run: also those that ran fewer tests than on other hardware.
int IncompleteModelsAt(const history::Timeline& timeline, const history::Stream& stream, const std::string& when) {
  const history::Moment moment = history::MomentAt(timeline, std::array{&stream}, when).value();
  const history::LatestRuns runs(moment.timeline, Time::max(), stream.id.branch);
  for (const history::RunView& view : runs.runs()) {
    if (view.stream().id == stream.id) return view.IncompleteModels(analysis::Scope::kAll);
  }
  return 0;
}

ListedRun Listed(const history::Timeline& timeline, const RunPlace& place) {
  const history::Stream& stream = *place.stream;
  ListedRun listed{.stream = &stream, .run = place.run, .state = RunState::kArriving};
  if (place.position >= stream.runs.size()) return listed;
  listed.when = history::WhenOf(stream, place.position);
  if (place.position > 0) listed.when_before = history::WhenOf(stream, place.position - 1);
  if (stream.IsArriving(*place.run)) return listed;
  const analysis::RunSummary& run = *place.run->summary;
  listed.incomplete_models = IncompleteModelsAt(timeline, stream, listed.when);
  const bool is_whole = listed.incomplete_models == 0 && run.gaps.empty() && run[analysis::Scope::kAll].models > 0;
  listed.state = is_whole ? RunState::kComplete : RunState::kIncomplete;
  return listed;
}

}  // namespace

std::string_view Name(RunState state) {
  constexpr std::array kNames{"complete", "incomplete", "arriving"};
  return kNames.at(static_cast<std::size_t>(state));
}

OrRefusal<RunsAnswer> AnswerRuns(const Request& request) {
  const auto selection = Select(request);
  if (!selection) return Refuse(selection.error());
  const auto paging = ParsePaging(request);
  if (!paging) return Refuse(paging.error());
  RunsAnswer answer{.paging = *paging};
  std::vector<RunPlace> places = NewestFirst(*selection);
  answer.paging.Cut(places);
  for (const RunPlace& place : places) answer.runs.push_back(Listed(request.timeline, place));
  return answer;
}

}  // namespace tcid::views
