#include "store/rows.h"

#include <fmt/core.h>

#include "store/facts.h"

namespace tcid::store {

std::vector<std::int64_t> FirstColumnOf(Statement rows) {
  std::vector<std::int64_t> ids;
  while (rows.Next()) ids.push_back(rows.Integer(0));
  return ids;
}

std::string SelectFileStates(std::string_view condition) {
  return fmt::format(
      "SELECT path, stamp, fault, message, was_read, gone_from IS NOT NULL, version, hash, modified, format, parser, "
      "stated FROM files {}",
      condition);
}

void ReadFileStates(Statement rows, FileStates& states) {
  while (rows.Next()) {
    FileState state{.stamp = rows.Text(1),
                    .was_read = rows.Integer(4) != 0,
                    .gone = rows.Integer(5) != 0,
                    .version = rows.Integer(6),
                    .hash = Unsigned(rows.Integer(7)),
                    .modified = rows.TimeAt(8),
                    .format = static_cast<Format>(rows.Integer(9)),
                    .parser_version = static_cast<int>(rows.Integer(10)),
                    .stated = UnpackStated(rows.Bytes(11))};
    if (rows.Integer(2) != kNoFault) state.problem = Error{static_cast<Fault>(rows.Integer(2)), rows.Text(3)};
    states.insert_or_assign(states.end(), rows.Text(0), std::move(state));
  }
}

std::string JsonList(std::span<const std::int64_t> ids) { return fmt::format("[{}]", fmt::join(ids, ",")); }

std::vector<std::int64_t> FilesOfRun(Database& database, std::int64_t run) {
  return FirstColumnOf(database.Query("SELECT version FROM run_files WHERE run = ?", run));
}

void LogChange(Database& database, std::int64_t version) {
  database.Execute("INSERT OR IGNORE INTO changes VALUES (?)", version);
}

void DeleteVersion(Database& database, std::int64_t id) {
  database.Execute("DELETE FROM reports WHERE version = ?", id);
  database.Execute("DELETE FROM forgotten WHERE version = ?", id);
  database.Execute("DELETE FROM versions WHERE id = ?", id);
  database.Execute("UPDATE origin SET removed_files = removed_files + 1");
}

}  // namespace tcid::store
