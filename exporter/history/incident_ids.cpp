#include "history/incident_ids.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/causes.h"
#include "text/dates.h"

namespace tcid::history {
namespace {

IncidentId MakeIncidentId(analysis::Signature cause, Time start) {
  return {fmt::format("{}-{:08x}", text::FormatDate(start), static_cast<std::uint32_t>(cause)), start};
}

// The start of `cause` in the stream of `view`, if it was at work there at `time`; otherwise `time` itself.
Time StartInStream(const RunView& view, analysis::Signature cause, Time time) {
  // The last two runs are asked, so that it does not matter whether a run at `time` itself has arrived yet.
  constexpr int kRunsAsked = 2;
  const Duration window = view.latest().timeline().config->analysis.thresholds.peer_window;
  const RunList& runs = view.stream().runs;
  std::size_t position = runs.CountUpTo(std::min(time, view.summary().time));
  Time start = time;
  for (int asked = 0; asked < kRunsAsked && position > 0; ++asked) {
    const analysis::RunSummary& summary = *runs[--position].summary;
    if (time - summary.time >= window) break;
    if (const auto found = summary.causes.find(cause); found != summary.causes.end()) {
      start = std::min(start, found->second);
    }
  }
  return start;
}

}  // namespace

IncidentId IncidentOfCause(const RunView& view, analysis::Signature cause) {
  Time start = view.summary().causes.at(cause);
  // The stream in which it began earlier may itself have joined the incident of a third.
  for (const RunView* origin = &view; origin != nullptr;) {
    const RunView* const asking = std::exchange(origin, nullptr);
    const Time own_start = start;
    for (const RunView& other : view.latest().runs()) {
      const Time there = &other == asking ? own_start : StartInStream(other, cause, own_start);
      if (there >= start) continue;
      start = there;
      origin = &other;
    }
  }
  return MakeIncidentId(cause, start);
}

IncidentId IncidentOfRun(std::string_view alert_name, const StreamId& stream, Time run_time) {
  return MakeIncidentId(analysis::SignatureOfRun(alert_name, stream.hardware, stream.suite + stream.branch, {run_time}),
                        run_time);
}

}  // namespace tcid::history
