#include "views/site/selection.h"

#include <fmt/format.h>

#include <algorithm>

#include "history/alerts.h"
#include "results/suites.h"
#include "text/dates.h"

namespace tcid::views {
namespace {

using history::Stream;

auto SuiteOrder(const StreamId& stream) {
  return std::tuple(stream.suite != kModelsSuite, std::string_view(stream.suite));
}

tl::unexpected<Refusal> UnknownName(std::string_view kind, const std::string& name, std::vector<std::string> known,
                                    const std::string& place = "") {
  return NotFound(fmt::format("there is no {} called {}{}; {}{}", kind, name, place,
                              known.empty() ? "no run has arrived yet" : "choose from ", fmt::join(known, ", ")));
}

OrRefusal<void> ChooseStreams(const history::Timeline& timeline, const StreamId& wanted, Selection& selection) {
  for (const Stream& stream : timeline.streams) selection.streams.push_back(&stream);
  std::ranges::stable_sort(selection.streams, {}, [](const Stream* it) { return SuiteOrder(it->id); });
  const auto narrow = [&selection](std::string StreamId::*field, const std::string& name) {
    selection.wanted.*field = name;
    std::erase_if(selection.streams, [&selection](const Stream* it) { return !selection.Covers(it->id); });
    return name.empty() || !selection.streams.empty();
  };
  if (!narrow(&StreamId::branch, timeline.config->StreamBranch(wanted.branch))) {
    std::vector<std::string> branches = timeline.Branches();
    branches.front() = timeline.default_branch.empty() ? "the default branch" : timeline.default_branch;
    return UnknownName("tracked branch", wanted.branch, branches);
  }
  const std::vector<std::string> suites = selection.Names(&StreamId::suite);
  if (!narrow(&StreamId::suite, wanted.suite)) return UnknownName("suite", wanted.suite, suites);
  const std::vector<std::string> hardwares = selection.Names(&StreamId::hardware);
  if (narrow(&StreamId::hardware, wanted.hardware) || timeline.awaited.contains(wanted.hardware)) return {};
  return UnknownName("hardware", wanted.hardware, hardwares, wanted.suite.empty() ? "" : " in " + wanted.suite);
}

// The suite that is shown first is asked first, so that the runs before and after are its own.
Result<history::Moment> MomentAskedFor(const history::Timeline& timeline, const Selection& selection,
                                       std::string_view when) {
  for (const std::string& suite : selection.Names(&StreamId::suite)) {
    std::vector<const Stream*> streams = selection.streams;
    std::erase_if(streams, [&suite](const Stream* it) { return it->id.suite != suite; });
    if (auto moment = history::MomentAt(timeline, streams, when)) return moment;
  }
  return history::MomentAt(timeline, selection.streams, when);  // Its error names the nearest runs of any suite.
}

// An id is given its time, so that it means the same on other hardware and next month. So is a day on which some
// stream has no run.
std::string WhenForLinks(const history::Timeline& timeline, const history::Moment& past, std::string_view when) {
  const std::optional<Time> day = text::ParseDate(when);
  const auto lacks_day = [&](const Stream& it) {
    return it.runs.CountBefore(*day) == it.runs.CountBefore(*day + kDay);
  };
  const bool is_day = day && text::FormatDate(*day) == when;
  if (is_day && std::ranges::any_of(timeline.streams, lacks_day))
    return history::LastingWhenOf(past.run.run().summary->Mark());
  const bool has_time = text::ParseZonedTime(when.substr(when.rfind('@') + 1)).has_value();
  return is_day || has_time ? std::string(when) : history::LastingWhenOf(past.run);
}

// It is held back from the timeline, but the present says what has come of it so far.
bool IsArriving(const Selection& selection, std::string_view when) {
  return std::ranges::any_of(selection.streams, [when](const Stream* stream) {
    return std::ranges::any_of(stream->arriving, [when](const history::ArrivingRun& it) { return it.run.id == when; });
  });
}

}  // namespace

bool Selection::Covers(const StreamId& stream) const {
  return stream.branch == wanted.branch && (wanted.hardware.empty() || stream.hardware == wanted.hardware) &&
         (wanted.suite.empty() || stream.suite.empty() || stream.suite == wanted.suite);
}

std::vector<std::string> Selection::Names(std::string StreamId::*field) const {
  std::vector<std::string> names;
  for (const Stream* stream : streams) {
    if (std::ranges::count(names, stream->id.*field) == 0) names.push_back(stream->id.*field);
  }
  return names;
}

std::vector<const Stream*> Selection::StreamsThen() const {
  std::vector<const Stream*> then;
  for (const Stream& stream : latest->timeline().streams) {
    if (Covers(stream.id)) then.push_back(&stream);
  }
  return then;
}

history::RunInStream Selection::InWholeStream(const StreamId& stream, std::size_t position) const {
  return {*std::ranges::find(streams, stream, &Stream::id), position};
}

history::RunInStream Selection::InWholeStream(const history::RunView& view) const {
  return InWholeStream(view.stream().id, view.stream().runs.size() - 1);
}

bool Selection::IsQuiet(const history::RunView& view) const {
  const Time quiet_from = view.run().time + latest->timeline().config->branch_quiet_after;
  return (!view.next_due() || history::IsOverdue(view, now)) &&
         std::ranges::any_of(runs, [quiet_from](const history::RunView* it) { return it->run().time > quiet_from; });
}

bool Selection::IsPending() const {
  return std::ranges::any_of(streams, [](const Stream* it) { return it->findings_pending; });
}

OrRefusal<Selection> Select(const history::Timeline& timeline, const StreamId& wanted, std::string_view when,
                            Time now) {
  Selection selection{.now = now};
  if (const auto chosen = ChooseStreams(timeline, wanted, selection); !chosen) return Refuse(chosen.error());
  if (!when.empty() && !IsArriving(selection, when)) {
    auto moment = MomentAskedFor(timeline, selection, when);
    if (!moment) return NotFound(moment.error().message);
    selection.past = std::make_unique<const history::Moment>(std::move(*moment));
    selection.when = WhenForLinks(timeline, *selection.past, when);
    selection.now = selection.past->time;
  }
  selection.latest = std::make_unique<const history::LatestRuns>(selection.past ? selection.past->timeline : timeline,
                                                                 Time::max(), selection.wanted.branch);
  for (const history::RunView& view : selection.latest->runs()) {
    if (selection.Covers(view.stream().id)) selection.runs.push_back(&view);
  }
  std::vector<const history::RunView*> ordered = selection.runs;
  std::ranges::stable_sort(ordered, {}, [&selection](const history::RunView* it) {
    return std::pair(SuiteOrder(it->stream().id), selection.IsQuiet(*it));
  });
  selection.runs = std::move(ordered);
  return selection;
}

}  // namespace tcid::views
