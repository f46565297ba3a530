#include "store/source_writer.h"

#include "store/facts.h"
#include "store/rows.h"

namespace tcid::store {

void SourceWriter::SetState(const std::string& path, const FileState& state) {
  const auto& problem = state.problem;
  const std::string stated = PackStated(state.stated);
  database_.Execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, NULL, ?, ?, ?, ?, ?, ?)", source_, path,
                    state.stamp, problem ? static_cast<int>(problem->fault) : kNoFault, problem ? problem->message : "",
                    state.was_read, state.version, Signed(state.hash), state.modified, static_cast<int>(state.format),
                    state.parser_version, Blob{stated});
}

void SourceWriter::RemoveState(const std::string& path) {
  database_.Execute("DELETE FROM files WHERE source = ? AND path = ?", source_, path);
}

void SourceWriter::MarkGone(const std::string& path, const std::string& run) {
  database_.Execute(
      "DELETE FROM files WHERE source = ? AND path = ? AND NOT EXISTS (SELECT 1 FROM versions WHERE id = version)",
      source_, path);
  database_.Execute(
      "UPDATE files SET gone_from = ?, stamp = '', fault = ?, message = '', was_read = 1 WHERE source = ? AND path = ?",
      run, kNoFault, source_, path);
}

FileStates SourceWriter::PresentFilesBelow(const std::string& folder) {
  static const std::string kQuery = SelectFileStates(std::string(kBelowFolder) + " AND gone_from IS NULL");
  FileStates states;
  ReadFileStates(database_.Query(kQuery, source_, folder), states);
  return states;
}

FileStates SourceWriter::GoneFiles(const std::string& run) {
  static const std::string kQuery = SelectFileStates("INDEXED BY gone_files WHERE source = ? AND gone_from = ?");
  FileStates states;
  ReadFileStates(database_.Query(kQuery, source_, run), states);
  return states;
}

FileStates SourceWriter::GoneFiles(const std::string& run, std::uint64_t hash) {
  // A CI whose reports carry no time can write the same bytes for years, hence the limit.
  static const std::string kQuery =
      SelectFileStates("INDEXED BY gone_files WHERE source = ? AND gone_from = ? AND hash = ? LIMIT 100");
  FileStates states;
  ReadFileStates(database_.Query(kQuery, source_, run, Signed(hash)), states);
  return states;
}

std::int64_t SourceWriter::AddVersion(const FileVersion& version, std::string_view packed_report) {
  const std::string header = PackHeader(version.header);
  const std::string tests = PackSample(version.tests);
  const std::string stated = PackStated(version.stated);
  database_.Execute(
      "INSERT INTO versions (source, path, hash, modified, arrived, backfilled, named_directly, is_rewrite, header, "
      "tests, "
      "branch, stated) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      source_, version.path, Signed(version.hash), version.modified, version.arrived, version.backfilled,
      version.named_directly, version.is_rewrite, Blob{header}, Blob{tests}, version.branch, Blob{stated});
  const std::int64_t id = database_.QueryInteger("SELECT last_insert_rowid()");
  database_.Execute("INSERT INTO reports VALUES (?, ?)", id, Blob{packed_report});
  LogChange(database_, id);
  return id;
}

void SourceWriter::ReplaceFacts(const FileVersion& version, std::string_view packed_report) {
  const std::string header = PackHeader(version.header);
  const std::string tests = PackSample(version.tests);
  database_.Execute("UPDATE versions SET header = ?, tests = ? WHERE id = ?", Blob{header}, Blob{tests}, version.id);
  database_.Execute("UPDATE reports SET data = ? WHERE version = ?", Blob{packed_report}, version.id);
  LogChange(database_, version.id);
}

// An analysis that is under way may still load it, so it is only marked. It is deleted once its run has been told.
void SourceWriter::RemoveVersion(std::int64_t id) {
  database_.Execute(
      "UPDATE versions SET removed = 1 WHERE id = ? AND NOT EXISTS (SELECT 1 FROM forgotten WHERE version = id)", id);
  LogChange(database_, id);
}

void SourceWriter::MoveVersion(std::int64_t id, const std::string& path) {
  database_.Execute("UPDATE versions SET path = ? WHERE id = ?", path, id);
  LogChange(database_, id);
}

void SourceWriter::SetStatedPlace(std::int64_t id, const StatedPlacePtr& stated) {
  const std::string packed = PackStated(stated);
  database_.Execute("UPDATE versions SET stated = ? WHERE id = ?", Blob{packed}, id);
  LogChange(database_, id);
}

TestSample SourceWriter::TestsOf(std::int64_t id) {
  Statement row = database_.Query("SELECT tests FROM versions WHERE id = ?", id);
  return row.Next() ? UnpackSample(row.Bytes(0)) : TestSample();
}

void SourceWriter::MarkImported() { database_.Execute("UPDATE sources SET imported = 1 WHERE name = ?", source_); }

}  // namespace tcid::store
