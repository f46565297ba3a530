#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "history/timeline.h"
#include "results/result.h"

// WHEN names a past run:
//   2026-03-01                       that day's last run;
//   build-42                         the last run with that id, and build-42@2 the second;
//   build-42@2026-03-01T06:00:00Z    the run with that id and time, or in a stream that lacks it, its run of that time;
//   2026-03-01T06:30:00Z             the run that /metrics showed then, as in the dashboards' links;
//   2026-03-01 06:30                 the last run up to that minute in UTC, as the pages write a time;
//   3f9c2ab                          the last run of that commit.
namespace tcid::history {

struct RunInStream {
  const Stream* stream = nullptr;
  std::size_t position = 0;

  const PastRun& run() const { return stream->runs[position]; }
};

// The run's position in `stream.runs`. The error names the nearest runs.
Result<std::size_t> FindRun(const Stream& stream, std::string_view when);

// The shortest WHEN that FindRun takes back to this very run today.
std::string WhenOf(const Stream& stream, std::size_t position);

// For a link: a WHEN that keeps its meaning when the run's id is used again, here or on another hardware.
std::string LastingWhenOf(const RunMark& run);
std::string LastingWhenOf(RunInStream run);

// The streams' last run before a time, and their first from that time on.
std::optional<RunInStream> LastRunBefore(std::span<const Stream* const> streams, Time time);
std::optional<RunInStream> FirstRunFrom(std::span<const Stream* const> streams, Time time);

// How things stood at a past run.
struct Moment {
  // Every stream is cut short after the run that it had then, so LatestRuns of it are the runs of that time.
  Timeline timeline;
  Time time;        // WHEN itself if it is a time with a zone, or else that of its run. It stands in for the clock.
  RunInStream run;  // In the whole timeline, and in one of the streams that were asked for.
};

// WHEN must name a run of one of the streams `among`. If it names several, a day or a time means the newest. An id or a
// commit means the oldest, which no later run can change. Each other stream is cut after its own run of that build, if
// it has one, and otherwise where the named run was followed by the next, or at the end of its day.
Result<Moment> MomentAt(const Timeline& timeline, std::span<const Stream* const> among, std::string_view when);

}  // namespace tcid::history
