// The store's methods for files: what is at each path, and the facts of each content.

#include <fmt/format.h>

#include <algorithm>

#include "store/facts.h"
#include "store/rows.h"
#include "store/store.h"

namespace tcid::store {
namespace {

std::vector<std::string> ForgottenSuites(Database& database, std::int64_t version) {
  std::vector<std::string> suites;
  for (auto row = database.Query("SELECT suite FROM forgotten WHERE version = ?", version); row.Next();) {
    suites.push_back(row.Text(0));
  }
  return suites;
}

}  // namespace

FileVersions VersionsWithIds(Database& database, const std::vector<std::int64_t>& ids) {
  constexpr std::string_view kQuery =
      "SELECT v.id, source, v.path, hash, modified, arrived, backfilled, named_directly, header, tests, "
      "EXISTS (SELECT 1 FROM forgotten WHERE version = v.id), branch, stated, is_rewrite "
      "FROM json_each(?) CROSS JOIN versions v ON v.id = value";
  const std::string list = JsonList(ids);
  FileVersions versions;
  for (auto row = database.Query(kQuery, list); row.Next();) {
    FileVersion version{.id = row.Integer(0),
                        .source = row.Text(1),
                        .path = row.Text(2),
                        .hash = Unsigned(row.Integer(3)),
                        .modified = row.TimeAt(4),
                        .arrived = row.TimeAt(5),
                        .backfilled = row.Integer(6) != 0,
                        .named_directly = row.Integer(7) != 0,
                        .is_rewrite = row.Integer(13) != 0,
                        .header = UnpackHeader(row.Bytes(8)),
                        .tests = UnpackSample(row.Bytes(9)),
                        .branch = row.Text(11),
                        .stated = UnpackStated(row.Bytes(12))};
    if (row.Integer(10) != 0) version.forgotten = ForgottenSuites(database, version.id);
    versions.push_back(std::make_shared<const FileVersion>(std::move(version)));
  }
  return versions;
}

FileStates Store::FileStatesOf(const std::string& source) {
  static const std::string kQuery = SelectFileStates("WHERE source = ?");
  const std::scoped_lock lock(mutex_);
  FileStates states;
  ReadFileStates(database_.Query(kQuery, source), states);
  return states;
}

FileStates Store::FileStatesOf(const std::string& source, const std::vector<std::string>& parts) {
  static const std::string kItself = SelectFileStates(kAtPath);
  static const std::string kBelow = SelectFileStates(kBelowFolder);
  const std::scoped_lock lock(mutex_);
  FileStates states;
  for (const std::string& part : parts) {
    ReadFileStates(database_.Query(kItself, source, part), states);
    ReadFileStates(database_.Query(kBelow, source, part), states);
  }
  return states;
}

FileStates Store::FilesWithProblems(const std::string& source) {
  static const std::string kQuery =
      SelectFileStates(fmt::format("INDEXED BY unread_files WHERE source = ? AND {}", kHasProblem));
  const std::scoped_lock lock(mutex_);
  FileStates states;
  ReadFileStates(database_.Query(kQuery, source), states);
  return states;
}

int Store::CountAcceptedFiles(const std::string& source) {
  const std::scoped_lock lock(mutex_);
  Statement row = database_.Query("SELECT count(*) FROM files WHERE source = ? AND fault = ? AND gone_from IS NULL",
                                  source, kNoFault);
  return row.Next() ? static_cast<int>(row.Integer(0)) : 0;
}

void Store::Write(const std::string& source, const std::function<void(SourceWriter&)>& write) {
  SourceWriter writer(database_, source);
  Transact([&] { write(writer); });
  ++source_writes_;
}

FileVersions Store::AllVersions() {
  const std::scoped_lock lock(mutex_);
  return VersionsWithIds(database_, FirstColumnOf(database_.Query("SELECT id FROM versions WHERE NOT removed")));
}

std::int64_t Store::LastVersion() {
  const std::scoped_lock lock(mutex_);
  return database_.QueryInteger("SELECT max(id) FROM versions");
}

Time Store::LatestArrival(std::int64_t last_live_version) {
  const std::scoped_lock lock(mutex_);
  Statement row = database_.Query("SELECT max(arrived) FROM versions WHERE backfilled OR id <= ?", last_live_version);
  return row.Next() ? row.TimeAt(0) : Time();
}

Report Store::LoadReport(std::int64_t version) {
  std::unique_lock lock(mutex_);
  std::string packed;
  if (auto row = database_.Query("SELECT data FROM reports WHERE version = ?", version); row.Next()) {
    packed = row.Text(0);
  }
  lock.unlock();
  if (packed.empty()) throw StoreError("a run was forgotten while it was being read");
  return UnpackReport(packed);
}

void Store::Forget(const VersionsAndSuites& forgotten) {
  Transact([&] {
    for (const auto& [id, suite] : forgotten) {
      Statement row = database_.Query("SELECT header FROM versions WHERE id = ?", id);
      if (!row.Next()) continue;
      database_.Execute("INSERT OR IGNORE INTO forgotten VALUES (?, ?)", id, suite);
      const std::vector<std::string> suites = ForgottenSuites(database_, id);
      const auto is_gone = [&](const SuiteSize& part) { return std::ranges::count(suites, part.suite) > 0; };
      if (std::ranges::all_of(UnpackHeader(row.Bytes(0)).suites, is_gone)) {
        database_.Execute("DELETE FROM reports WHERE version = ?", id);
      }
      LogChange(database_, id);
    }
    // So that their names and messages go at once.
    database_.Execute("UPDATE origin SET removed_files = (SELECT count(*) FROM versions)");
  });
}

}  // namespace tcid::store
