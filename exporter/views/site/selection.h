#pragma once

#include <memory>
#include <string>
#include <vector>

#include "history/latest_runs.h"
#include "history/when.h"
#include "views/site/request.h"

namespace tcid::views {

// When and where a question is about: the one meaning of `at`, `branch`, `hardware` and `suite`, on every route. It
// points into the timeline.
struct Selection {
  // An empty hardware or suite stands for all of them. The branch is always one, and empty for the default branch.
  StreamId wanted;
  // With all their runs, also those after `at`. The main suite is first. Empty only if no run has arrived yet.
  std::vector<const history::Stream*> streams;

  std::unique_ptr<const history::Moment> past;  // Null for the present.
  std::string when;                             // The `at` for links. Empty for the present.
  Time now;                                     // In the past, the time of that moment.
  // Of the whole branch, then. Its timeline ends there.
  std::unique_ptr<const history::LatestRuns> latest;
  // Those of `streams`, by suite. In each, the hardware that has gone quiet comes last.
  std::vector<const history::RunView*> runs;

  // A stream with no suite, as that of a hardware that has never delivered, belongs to every suite.
  bool Covers(const StreamId& stream) const;
  // Each once, in the order of `streams`.
  std::vector<std::string> Names(std::string StreamId::*field) const;
  // Those of `streams` that had begun by then, with their runs up to then.
  std::vector<const history::Stream*> StreamsThen() const;
  // A position means the same run before and after the cut.
  history::RunInStream InWholeStream(const StreamId& stream, std::size_t position) const;
  history::RunInStream InWholeStream(const history::RunView& view) const;

  // Whether the other runs have gone on for `branch_quiet_after` without this one, and no next one is on time.
  bool IsQuiet(const history::RunView& view) const;
  // Whether a first import is still running, so that the past is not all there.
  bool IsPending() const;
};

// Refuses a name that no stream has, and lists those that there are. The default branch may be asked for by name.
// May throw StoreError.
OrRefusal<Selection> Select(const history::Timeline& timeline, const StreamId& wanted, std::string_view when, Time now);

}  // namespace tcid::views
