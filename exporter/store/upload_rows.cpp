// What the store keeps about uploads besides their files.

#include <fmt/core.h>

#include "store/rows.h"
#include "store/store.h"

namespace tcid::store {

// An ordinary transaction survives a kill, but may be lost in a power cut. That is harmless for a file which can be
// read again. An upload cannot be read again, so its transaction is synced to the disk.
void Store::WriteDurably(const std::string& source, const std::function<void(SourceWriter&)>& write) {
  SourceWriter writer(database_, source);
  Transact([&] { write(writer); }, Durability::kPowerCut);
  ++source_writes_;
}

std::map<std::string, Time> Store::LastUploads() {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, Time> times;
  for (auto row = database_.Query("SELECT source, max(last_upload) FROM uploaded_suites GROUP BY source");
       row.Next();) {
    times[row.Text(0)] = row.TimeAt(1);
  }
  return times;
}

std::set<StreamId> SourceWriter::UploadedSuites(Time since) {
  database_.Execute(
      "DELETE FROM uploaded_suites WHERE source = ? AND last_upload < ? AND (hardware, suite) NOT IN "
      "(SELECT hardware, suite FROM runs WHERE expires IS NULL AND length(outline) > 0)",
      source_, since);
  std::set<StreamId> suites;
  for (auto row = database_.Query("SELECT hardware, suite FROM uploaded_suites WHERE source = ?", source_);
       row.Next();) {
    suites.insert({row.Text(0), row.Text(1)});
  }
  return suites;
}

void SourceWriter::NoteUploadedSuite(const StreamId& suite, Time now) {
  database_.Execute("INSERT OR REPLACE INTO uploaded_suites VALUES (?, ?, ?, ?)", source_, suite.hardware, suite.suite,
                    now);
}

void SourceWriter::KeepNewestRejections(int most) {
  static const std::string kQuery = fmt::format(
      "DELETE FROM files WHERE source = ?1 AND path IN (SELECT path FROM files "
      "WHERE source = ?1 AND {} AND version = 0 ORDER BY modified DESC LIMIT -1 OFFSET ?2)",
      kHasProblem);
  database_.Execute(kQuery, source_, most);
}

FileStates SourceWriter::FileOrFilesBelow(const std::string& path) {
  static const std::string kQuery = SelectFileStates(kAtPath);
  FileStates states = PresentFilesBelow(path);
  ReadFileStates(database_.Query(kQuery, source_, path), states);
  return states;
}

}  // namespace tcid::store
