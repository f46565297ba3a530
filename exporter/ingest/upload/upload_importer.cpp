#include "ingest/upload/upload_importer.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <vector>

#include "ingest/file_importer.h"
#include "ingest/upload/upload_reader.h"
#include "sources/selection.h"

namespace tcid::ingest {
namespace {

// What is stored under the upload's path: the file, its rejection, or the members of the archive.
store::FileStates EarlierFilesOf(const StatedPlace& upload, store::SourceWriter& writer) {
  store::FileStates states = writer.FileOrFilesBelow(PathOfUpload(upload));
  std::erase_if(states,
                [&upload](const auto& file) { return !file.second.stated || file.second.stated->name != upload.name; });
  return states;
}

bool HasResults(const store::FileStates::value_type& file) { return file.second.hash != 0; }

// The suites in the files that the source keeps. Each is listed once, and the first file's own suite comes first.
std::vector<std::string> SuitesOfUpload(std::span<const Arrival> files, const config::Source& source) {
  std::vector<std::string> suites;
  for (const Arrival& file : files) {
    for (const SuiteSize& part : file.facts.header.suites) {
      const std::string& suite = file.place.SuiteOf(file.facts.header, part);
      if (sources::WantsSuite(source, suite) && std::ranges::count(suites, suite) == 0) suites.push_back(suite);
    }
  }
  return suites;
}

// Each pair of hardware and suite brings series of its own, so a job that puts its build number in one must be stopped.
Result<void> AdmitSuites(const std::string& hardware, const std::vector<std::string>& suites, int most,
                         store::SourceWriter& writer) {
  const std::set<StreamId> known = writer.UploadedSuites(Now() - kDay);
  const auto is_new = [&](const std::string& suite) { return !known.contains({hardware, suite}); };
  const std::ptrdiff_t added = std::ranges::count_if(suites, is_new);
  if (added > 0 && std::ssize(known) + added > most) {
    return Fail(Fault::kOverLimit,
                fmt::format("the source may have {} pairs of hardware and suite, and {}/{} would be more; use the same "
                            "names in every run, or raise upload.max_suites",
                            most, hardware, *std::ranges::find_if(suites, is_new)));
  }
  for (const std::string& suite : suites) writer.NoteUploadedSuite({hardware, suite}, Now());
  return {};
}

StoredUpload ReplaceEarlierFiles(std::span<Arrival> files, store::FileStates earlier, const config::Source& source,
                                 store::SourceWriter& writer) {
  const auto earlier_files = static_cast<int>(std::ranges::count_if(earlier, HasResults));
  StoredUpload stored{.added_files = -earlier_files};
  std::vector<Arrival> changed;
  for (Arrival& file : files) {
    stored.added_files += file.problem ? 0 : 1;
    const auto before = earlier.find(file.entry.path);
    if (before != earlier.end() && file.problem.has_value() != HasResults(*before)) {
      file.before = earlier.extract(before).mapped();
      if (file.problem ? file.problem == file.before.problem : file.hash == file.before.hash) {
        if (!HasOutdatedFacts(file.before)) continue;
        file.outcome = ReadOutcome::kReadAgain;
      }
    }
    changed.push_back(file);
  }
  for (const auto& [path, state] : earlier) {
    if (state.version != 0) writer.RemoveVersion(state.version);
    writer.RemoveState(path);
  }
  FileImporter(source, writer, FileImporter::Timing::kLive).Import(changed);

  const auto is_same = [](const Arrival& file) { return file.outcome == ReadOutcome::kReadAgain; };
  const bool is_repeat = earlier.empty() && std::ranges::all_of(changed, is_same);
  if (earlier_files > 0) stored.change = is_repeat ? StoredUpload::Change::kNone : StoredUpload::Change::kReplaced;
  return stored;
}

}  // namespace

Result<StoredUpload> StoreUpload(std::span<Arrival> files, const StatedPlace& upload, const config::Source& source,
                                 store::Store& store) {
  const std::vector<std::string> suites = SuitesOfUpload(files, source);
  if (suites.empty()) {
    return Fail(Fault::kForeign, source.suites.empty() ? "it holds no test results"
                                                       : fmt::format("the source keeps only the suites {}",
                                                                     fmt::join(source.suites, ", ")));
  }
  Result<StoredUpload> stored;
  store.WriteDurably(source.StoreKey(), [&](store::SourceWriter& writer) {
    stored = AdmitSuites(upload.hardware, suites, source.upload.value().max_suites, writer).map([&] {
      return ReplaceEarlierFiles(files, EarlierFilesOf(upload, writer), source, writer);
    });
  });
  if (stored) stored->suite = suites.front();
  return stored;
}

void NoteRejectedUpload(Error problem, const StatedPlace& upload, const config::Source& source, store::Store& store) {
  constexpr int kMostRejectionsKept = 1000;
  if (problem.fault == Fault::kForeign) {
    // A file of another kind takes no tests away, unless its job has counted it among its result files.
    if (upload.files == 0) return;
    problem.fault = Fault::kMalformed;
  }
  store.Write(source.StoreKey(), [&](store::SourceWriter& writer) {
    if (std::ranges::any_of(EarlierFilesOf(upload, writer), HasResults)) return;
    writer.SetState(PathOfUpload(upload),
                    {.problem = problem, .modified = Now(), .stated = std::make_shared<const StatedPlace>(upload)});
    writer.KeepNewestRejections(kMostRejectionsKept);
  });
}

}  // namespace tcid::ingest
