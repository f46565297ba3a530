#include "history/when.h"

#include <fmt/core.h>

#include <algorithm>

#include "text/commits.h"
#include "text/dates.h"
#include "text/strings.h"

namespace tcid::history {
namespace {

std::optional<std::size_t> LastRunOfDay(const Stream& stream, Time midnight) {
  const std::size_t count = stream.runs.CountBefore(midnight + kDay);
  return count > 0 && stream.runs[count - 1].time >= midnight ? std::optional(count - 1) : std::nullopt;
}

std::optional<std::size_t> LastRunCalled(const Stream& stream, std::string_view id) {
  for (std::size_t position = stream.runs.size(); position-- > 0;) {
    if (stream.runs[position].id == id) return position;
  }
  return std::nullopt;
}

// From "ID@2".
std::optional<std::size_t> NumberedRun(const Stream& stream, std::string_view when) {
  const std::size_t sign = when.rfind('@');
  if (sign == std::string_view::npos) return std::nullopt;
  std::size_t left = text::ParseNumber<std::size_t>(when.substr(sign + 1)).value_or(0);
  for (std::size_t position = 0; left > 0 && position < stream.runs.size(); ++position) {
    if (stream.runs[position].id == when.substr(0, sign) && --left == 0) return position;
  }
  return std::nullopt;
}

// The run that /metrics showed at the end of that second.
std::optional<std::size_t> RunShownAt(const Stream& stream, Time second) {
  const auto later =
      std::ranges::lower_bound(stream.runs, second + std::chrono::seconds(1), {}, &PastRun::published_at);
  if (later == stream.runs.begin()) return std::nullopt;
  return later - stream.runs.begin() - 1;
}

std::optional<std::size_t> LastRunUpTo(const Stream& stream, Time second) {
  const std::size_t count = stream.runs.CountBefore(second + std::chrono::seconds(1));
  return count > 0 ? std::optional(count - 1) : std::nullopt;
}

struct IdAndTime {
  std::string_view id;
  Time time;
};

std::optional<IdAndTime> ParseIdAndTime(std::string_view when) {
  const std::size_t sign = when.rfind('@');
  const auto time = sign == std::string_view::npos ? std::nullopt : text::ParseZonedTime(when.substr(sign + 1));
  return time ? std::optional(IdAndTime{when.substr(0, sign), *time}) : std::nullopt;
}

// Within a day: a run's time moves when an earlier shard of it arrives, and other hardware runs a build a little later.
std::optional<std::size_t> RunCalledNear(const Stream& stream, const IdAndTime& wanted) {
  const auto distance = [&](std::size_t position) {
    return std::chrono::abs(stream.runs[position].time - wanted.time);
  };
  std::optional<std::size_t> nearest;
  const std::size_t end = stream.runs.CountBefore(wanted.time + kDay);
  for (std::size_t position = stream.runs.CountUpTo(wanted.time - kDay); position < end; ++position) {
    if (stream.runs[position].id == wanted.id && (!nearest || distance(position) <= distance(*nearest))) {
      nearest = position;
    }
  }
  return nearest;
}

// The last second of a time that has no zone.
std::optional<Time> ParseUtcTime(std::string_view when) {
  const auto time = text::ParseZonedTime(fmt::format("{}Z", when));
  return time && std::ranges::count(when, ':') == 1 ? *time + std::chrono::seconds(59) : time;
}

std::optional<std::size_t> RunNamedBy(const Stream& stream, std::string_view when) {
  const std::optional<Time> date = text::ParseDate(when);
  const auto of_day = date ? LastRunOfDay(stream, *date) : std::nullopt;
  // 2026-03-01 is a date even if a run has that id. 20260301 may as well be a build's number, so there the id wins.
  if (of_day && text::FormatDate(*date) == when) return of_day;
  if (const auto called = LastRunCalled(stream, when)) return called;
  if (const auto wanted = ParseIdAndTime(when)) return RunCalledNear(stream, *wanted);
  if (const auto time = text::ParseZonedTime(when)) return RunShownAt(stream, *time);
  if (const auto time = ParseUtcTime(when)) return LastRunUpTo(stream, *time);
  return of_day ? of_day : NumberedRun(stream, when);
}

// It may load the summary of every run, so it is tried last.
std::optional<std::size_t> LastRunOfCommit(const Stream& stream, std::string_view commit) {
  for (std::size_t position = text::IsCommitHash(commit) ? stream.runs.size() : 0; position-- > 0;) {
    if (text::AreSameCommit(stream.runs[position].summary->Info("commit"), commit)) return position;
  }
  return std::nullopt;
}

bool NamesDayOrTime(std::string_view when) {
  return text::ParseDate(when) || text::ParseZonedTime(when) || ParseUtcTime(when);
}

using RunFinder = std::optional<std::size_t> (*)(const Stream&, std::string_view);

std::optional<RunInStream> RunAmong(std::span<const Stream* const> streams, std::string_view when, RunFinder find) {
  const auto wanted = ParseIdAndTime(when);
  const auto rank = [&wanted, newest = NamesDayOrTime(when)](const RunInStream& it) {
    const Duration distance = std::chrono::abs(it.run().time - (wanted ? wanted->time : Time()));
    return newest ? -distance : distance;
  };
  std::optional<RunInStream> best;
  for (const Stream* stream : streams) {
    const auto position = find(*stream, when);
    if (position && (!best || rank({stream, *position}) < rank(*best))) best = {stream, *position};
  }
  return best;
}

// Hardwares that number their runs apart share ids, but not commits.
std::optional<std::size_t> RunOfSameBuild(const Stream& stream, const PastRun& named) {
  const auto position = RunCalledNear(stream, {named.id, named.time});
  const std::string own = position ? stream.runs[*position].summary->Info("commit") : "";
  const std::string other = named.summary->Info("commit");
  return own.empty() || other.empty() || text::AreSameCommit(own, other) ? position : std::nullopt;
}

// When the run was followed by the next, or its day ended.
Time EndOf(const RunInStream& named) {
  const Time time = named.run().time;
  const RunList& runs = named.stream->runs;
  const Time next = named.position + 1 < runs.size() ? runs[named.position + 1].time : Time::max();
  return std::clamp(next, time + Duration(1), Midnight(time) + kDay);
}

Error NoSuchRun(std::span<const Stream* const> streams, std::string_view when) {
  if (streams.empty()) return {.message = fmt::format("there is no run yet, and so none at {}", when)};
  if (text::ParseZonedTime(when) || ParseUtcTime(when) || ParseIdAndTime(when)) {
    return {.message = fmt::format("no run had arrived by {}", when.substr(when.rfind('@') + 1))};
  }
  const std::optional<Time> date = text::ParseDate(when);
  if (!date) {
    const PastRun& latest = streams.front()->runs.back();
    return {.message =
                fmt::format("no run is called {}; give a date such as {}, a time, a commit, or a run's id such as {}",
                            when, text::FormatDate(latest.time), latest.id)};
  }
  std::string message = "there is no run on " + text::FormatDate(*date);
  if (const auto before = LastRunBefore(streams, *date)) {
    message += "; the last before it is on " + text::FormatDate(before->run().time);
  }
  if (const auto after = FirstRunFrom(streams, *date)) {
    message += "; the first after it is on " + text::FormatDate(after->run().time);
  }
  return {.message = message};
}

}  // namespace

Result<std::size_t> FindRun(const Stream& stream, std::string_view when) {
  std::optional<std::size_t> position = RunNamedBy(stream, when);
  if (const auto wanted = ParseIdAndTime(when); wanted && !position) position = LastRunUpTo(stream, wanted->time);
  if (!position) position = LastRunOfCommit(stream, when);
  if (position) return *position;
  return Fail(NoSuchRun(std::array{&stream}, when));
}

std::string WhenOf(const Stream& stream, std::size_t position) {
  const std::string& id = stream.runs[position].id;
  if (!id.empty() && RunNamedBy(stream, id) == position) return id;
  const auto end = stream.runs.begin() + static_cast<std::ptrdiff_t>(position) + 1;
  return fmt::format("{}@{}", id, std::ranges::count(stream.runs.begin(), end, id, &PastRun::id));
}

std::string LastingWhenOf(const RunMark& run) { return run.id + "@" + text::FormatTime(run.time); }

std::string LastingWhenOf(RunInStream run) {
  const PastRun& past = run.run();
  const bool is_its_day = past.id == text::FormatDate(past.time);
  if (is_its_day && RunNamedBy(*run.stream, past.id) == run.position) return past.id;
  const std::string lasting = LastingWhenOf(RunMark{.time = past.time, .id = past.id});
  // Another run may have the same id and time.
  const auto parsed = ParseIdAndTime(lasting);
  return parsed && RunCalledNear(*run.stream, *parsed) == run.position ? lasting : WhenOf(*run.stream, run.position);
}

std::optional<RunInStream> LastRunBefore(std::span<const Stream* const> streams, Time time) {
  std::optional<RunInStream> last;
  for (const Stream* stream : streams) {
    const std::size_t count = stream->runs.CountBefore(time);
    if (count > 0 && (!last || stream->runs[count - 1].time > last->run().time)) last = {stream, count - 1};
  }
  return last;
}

std::optional<RunInStream> FirstRunFrom(std::span<const Stream* const> streams, Time time) {
  std::optional<RunInStream> first;
  for (const Stream* stream : streams) {
    const std::size_t next = stream->runs.CountBefore(time);
    if (next < stream->runs.size() && (!first || stream->runs[next].time < first->run().time)) first = {stream, next};
  }
  return first;
}

Result<Moment> MomentAt(const Timeline& timeline, std::span<const Stream* const> among, std::string_view when) {
  const std::optional<IdAndTime> wanted = ParseIdAndTime(when);
  std::vector<const Stream*> candidates(among.begin(), among.end());
  // A link keeps its WHEN on the way to another hardware or suite, and must still mean the same moment there.
  for (const Stream& stream : timeline.streams) {
    if (wanted && !among.empty() && stream.id.branch == among.front()->id.branch) candidates.push_back(&stream);
  }
  std::optional<RunInStream> named = RunAmong(candidates, when, RunNamedBy);
  const bool names_commit = !named && (named = RunAmong(among, when, LastRunOfCommit));
  if (!named && !wanted) return Fail(NoSuchRun(among, when));

  Moment moment{.timeline = timeline, .time = named ? named->run().time : wanted->time};
  Time end = named ? EndOf(*named) : wanted->time + std::chrono::seconds(1);
  if (const auto time = text::ParseZonedTime(when)) {
    moment.time = *time;
    end = Time::min();  // A stream in which it names no run had none yet.
  }
  const auto own_run = [&](const Stream& stream) -> std::optional<std::size_t> {
    if (!named) return std::nullopt;
    if (stream.id == named->stream->id) return named->position;
    if (names_commit) return LastRunOfCommit(stream, when);
    return NamesDayOrTime(when) ? RunNamedBy(stream, when) : RunOfSameBuild(stream, named->run());
  };
  for (Stream& stream : moment.timeline.streams) {
    const auto position = own_run(stream);
    const std::size_t count = position ? *position + 1 : stream.runs.CountBefore(end);
    const auto asked = std::ranges::find(among, stream.id, &Stream::id);
    if (count > 0 && asked != among.end() && (moment.run.stream == nullptr || (named && *asked == named->stream))) {
      moment.run = {*asked, count - 1};
    }
    // A stream's first run is shown while it arrives, and must not pass for a finished one.
    if (count == 0 || !stream.IsArriving(stream.runs[count - 1])) stream.arriving.clear();
    stream.runs.Truncate(count);
    stream.unread_newer.clear();
    stream.warnings.clear();
  }
  if (moment.run.stream == nullptr) return Fail(NoSuchRun(among, when));
  std::erase_if(moment.timeline.streams, [](const Stream& stream) { return stream.runs.empty(); });
  moment.timeline.awaited.clear();
  if (timeline.branch_runs) {
    auto earlier = std::make_shared<std::vector<BranchRun>>(*timeline.branch_runs);
    std::erase_if(*earlier, [until = std::max(end, moment.time)](const BranchRun& it) { return it.time > until; });
    moment.timeline.branch_runs = std::move(earlier);
  }
  return moment;
}

}  // namespace tcid::history
