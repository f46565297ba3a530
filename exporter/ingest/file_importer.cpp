#include "ingest/file_importer.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "formats/parse.h"
#include "text/strings.h"

namespace tcid::ingest {
namespace {

// The run folder itself may have been moved.
bool AreInSameRun(const sources::Placement& a, const sources::Placement& b) {
  const auto run = [](const sources::Placement& it) {
    return std::tie(it.hardware, it.run_id, it.date, it.suite, it.model, it.mode);
  };
  return run(a) == run(b);
}

}  // namespace

store::FileStates FileImporter::Import(std::span<const Arrival> arrivals) {
  store::FileStates states;
  for (const Arrival& arrival : arrivals) {
    if (arrival.outcome == ReadOutcome::kNotTried || arrival.outcome == ReadOutcome::kUnavailable) continue;
    writer_.SetState(arrival.entry.path, states[arrival.entry.path] = Record(arrival));
  }
  // Only now, when the files that were merely renamed are no longer gone.
  std::map<std::tuple<std::string, std::string, std::string>, std::vector<const Arrival*>> by_run;
  for (const Arrival* arrival : added_) {
    const sources::Placement& place = arrival->place;
    if (!place.folder.empty()) by_run[{place.hardware, place.suite, place.folder}].push_back(arrival);
  }
  for (const auto& [run, files] : by_run) RemoveWipedFiles(files);
  return states;
}

store::FileState FileImporter::Record(const Arrival& arrival) {
  store::FileState state = arrival.before;
  if (arrival.outcome == ReadOutcome::kReadAgain) {
    writer_.ReplaceFacts({.id = state.version, .header = arrival.header, .tests = arrival.tests},
                         arrival.packed_report);
  } else if (arrival.outcome == ReadOutcome::kNewContent) {
    if (const auto renamed = state.hash == 0 ? TakeOverFromFormerName(arrival) : std::nullopt) {
      state = *renamed;
    } else {
      AddVersion(arrival, state);
    }
  }
  if (!arrival.packed_report.empty()) state.format = arrival.header.format;
  // Also if there was nothing to read again, as in a report folder that has been emptied.
  if (!arrival.problem) state.parser_version = formats::ParserVersion(state.format);
  state.stamp = StampOf(arrival.entry, arrival.problem);
  state.problem = arrival.problem;
  state.was_read = arrival.outcome != ReadOutcome::kNotRead && arrival.outcome != ReadOutcome::kOutOfMemory;
  state.gone = false;
  return state;
}

// History outlives deleted files, so a file that was renamed, moved with its run folder, or moved from no run folder
// into one, would otherwise count twice.
std::optional<store::FileState> FileImporter::TakeOverFromFormerName(const Arrival& arrival) {
  store::FileStates candidates = writer_.GoneFiles(arrival.place.run_id, arrival.hash);
  if (!arrival.place.run_id.empty()) candidates.merge(writer_.GoneFiles("", arrival.hash));
  for (const auto& [path, state] : candidates) {
    const auto place = sources::Place(path, settings_);
    // A report folder's name is its model, and all killed jobs look alike.
    const bool same_name = text::FileName(path) == text::FileName(arrival.entry.path);
    if (!place || (!same_name && arrival.entry.kind == DropKind::kReportFolder)) continue;
    const bool was_loose = place->folder.empty() && !place->date && same_name && !settings_.pattern;
    if (!was_loose && !AreInSameRun(*place, arrival.place)) continue;
    writer_.MoveVersion(state.version, arrival.entry.path);
    if (HasOutdatedFacts(state)) {
      writer_.ReplaceFacts({.id = state.version, .header = arrival.header, .tests = arrival.tests},
                           arrival.packed_report);
    }
    writer_.RemoveState(path);
    return state;
  }
  return std::nullopt;
}

void FileImporter::AddVersion(const Arrival& arrival, store::FileState& state) {
  const Time now = Now();
  const Time stated = arrival.entry.modified.value_or(now);
  const Time written = stated < kEarliestPossibleTime ? now : stated;
  // A job makes its report folder when it starts, and until it ends that looks like a job that was killed.
  const bool ends_job = state.hash == HashOf({}) && written - state.modified < settings_.wait;
  const bool is_first = state.hash == 0;
  if (is_first) {
    state.modified = written;
  } else if (arrival.place.folder.empty() && !ends_job) {
    state.modified = std::max(written, state.modified + Duration(1));  // The next run, whatever its clock says.
  } else if (state.version != 0) {
    writer_.RemoveVersion(state.version);  // A correction, which leaves its run where it is in time.
  }
  const bool backfill = timing_ == Timing::kBackfill;
  state.hash = arrival.hash;
  state.version = writer_.AddVersion({.path = arrival.entry.path,
                                      .hash = arrival.hash,
                                      .modified = is_first ? stated : state.modified,
                                      .arrived = backfill ? std::min(written, now) : now,
                                      .backfilled = backfill,
                                      .named_directly = arrival.entry.named_directly,
                                      .header = arrival.header,
                                      .tests = arrival.tests},
                                     arrival.packed_report);
  added_.push_back(&arrival);
}

// A deleted file stays part of its run, since some pipelines delete each shard's file once it is read. But if a new
// file repeats the tests of a deleted one, the run was wiped and made again, and nothing that was deleted counts any
// more.
void FileImporter::RemoveWipedFiles(std::span<const Arrival* const> in_one_run) {
  const sources::Placement& run = in_one_run.front()->place;
  store::FileStates gone = writer_.GoneFiles(run.run_id);
  std::erase_if(gone, [&](const auto& file) {
    const auto place = sources::Place(file.first, settings_);
    return !place ||
           std::tie(place->hardware, place->suite, place->folder) != std::tie(run.hardware, run.suite, run.folder);
  });
  const auto is_repeated = [&](const auto& file) {
    const TestSample tests = writer_.TestsOf(file.second.version);
    return std::ranges::any_of(in_one_run, [&tests](const Arrival* it) { return it->tests.SharesATestWith(tests); });
  };
  if (std::ranges::none_of(gone, is_repeated)) return;
  for (const auto& [path, state] : gone) {
    writer_.RemoveVersion(state.version);
    writer_.RemoveState(path);
  }
}

}  // namespace tcid::ingest
