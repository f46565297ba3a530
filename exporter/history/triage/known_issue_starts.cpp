#include "history/triage/known_issue_starts.h"

#include <algorithm>
#include <set>

namespace tcid::history {

KnownIssueStarts NoteKnownIssues(const config::Analysis& settings, GoneIssues gone, store::Store& store) {
  std::set<std::uint64_t> configured;
  for (const config::KnownIssue& issue : settings.known_issues) configured.insert(analysis::IdOfKnownIssue(issue));
  std::set<std::uint64_t> changed = configured;
  for (const auto& [id, starts] : store.KnownIssueStarts()) {
    if (changed.erase(id) == 0 && gone == GoneIssues::kForget) changed.insert(id);
  }
  if (!changed.empty()) {
    store.WriteRuns([&](store::RunWriter& writer) {
      for (const std::uint64_t id : changed)
        configured.contains(id) ? writer.AddKnownIssue(id) : writer.RemoveKnownIssue(id);
    });
  }
  KnownIssueStarts by_stream;
  for (const auto& [id, starts] : store.KnownIssueStarts()) {
    if (!configured.contains(id)) continue;
    for (const auto& [stream, time] : starts) by_stream[stream][id] = time;
  }
  return by_stream;
}

}  // namespace tcid::history
