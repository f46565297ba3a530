#include "store/schema.h"

#include <fmt/core.h>

#include "store/blob.h"
#include "store/convert/convert.h"

namespace tcid::store {
namespace {

// A store up to this size is checked whole even by a quick check, since that takes only milliseconds.
constexpr std::int64_t kSmallStoreBytes = 1 << 20;

void CheckEveryRecord(Database& database, std::int64_t version) {
  Statement verdict = database.Query("PRAGMA integrity_check(1)");
  if (verdict.Next() && verdict.Bytes(0) != "ok") throw StoreError(verdict.Text(0));
  if (version <= convert::kLastSchemaWithOldBlobs) return convert::CheckEveryBlob(database, static_cast<int>(version));
  std::vector<std::string_view> blobs{
      "settings FROM sources", "stated FROM files",     "header FROM versions", "tests FROM versions",
      "stated FROM versions",  "data FROM reports",     "data FROM texts",      "outline FROM runs",
      "outcomes FROM results", "summary FROM findings", "models FROM findings", "rankings FROM findings",
      "tests FROM findings",   "details FROM findings", "state FROM states",    "verdict FROM streaks"};
  if (version >= 6) blobs.insert(blobs.end(), {"data FROM known_issue_records", "data FROM incident_notes"});
  for (Statement blob = database.Query(fmt::format("SELECT {}", fmt::join(blobs, " UNION ALL SELECT ")));
       blob.Next();) {
    if (!blob.Bytes(0).empty()) ReadBlob(blob.Bytes(0));  // Throws if it is damaged.
  }
}

// SQLite itself notices a file that was cut short, and a page that is not one.
void ReadFirstRows(Database& database) {
  for (Statement table = database.Query("SELECT name FROM sqlite_schema WHERE type = 'table'"); table.Next();) {
    database.Execute(fmt::format(R"(SELECT * FROM "{}" LIMIT 1)", table.Bytes(0)));
  }
}

void CheckContent(Database& database, std::int64_t version, Verification check) {
  const bool will_be_converted = version < kSchemaVersion;
  if (check == Verification::kEveryRecord || will_be_converted || database.SizeInBytes() <= kSmallStoreBytes) {
    CheckEveryRecord(database, version);
  } else {
    ReadFirstRows(database);
  }
}

}  // namespace

int VerifiedVersion(Database& database, Verification check) {
  std::int64_t version = 0;
  try {
    version = database.QueryInteger("PRAGMA user_version");
    if (version == 0 && database.QueryInteger("SELECT count(*) FROM sqlite_schema") == 0) return 0;
    if (database.QueryInteger("PRAGMA application_id") != kApplicationId || version < 1) {
      throw StoreError("some other program's database");
    }
    if (version <= kSchemaVersion) CheckContent(database, version, check);
  } catch (const AccessError&) {
    throw;
  } catch (const StoreError& error) {
    throw StoreError(fmt::format(
        "is damaged ({}). It was left as it is: restore a backup, or move it away to import anew", error.what()));
  }
  if (version > kSchemaVersion) {
    throw StoreError(fmt::format(
        "has schema version {}, newer than this release's {}. It was left as it is: upgrade, or restore a backup",
        version, kSchemaVersion));
  }
  return static_cast<int>(version);
}

}  // namespace tcid::store
