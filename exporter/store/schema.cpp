#include "store/schema.h"

#include <fmt/core.h>

#include <array>

#include "store/blob.h"

namespace tcid::store {
namespace {

constexpr int kApplicationId = 0x54434944;  // "TCID"

// Step N takes a store from version N to N + 1. A released step is never edited. Times are Unix milliseconds.
constexpr std::array kMigrations{R"sql(
  CREATE TABLE sources (
    name       TEXT PRIMARY KEY,
    settings   BLOB NOT NULL,
    registered INTEGER NOT NULL,
    imported   INTEGER NOT NULL DEFAULT 0,  -- 1 once its first scan has been completed
    configured INTEGER NOT NULL DEFAULT 1   -- 1 if the last writer's configuration had it
  ) STRICT;

  -- What was last seen at each path, so that an unchanged file is not read again.
  CREATE TABLE sightings (
    source  TEXT NOT NULL,
    path    TEXT NOT NULL,
    stamp   TEXT NOT NULL,
    fault   INTEGER NOT NULL,  -- -1 if it was accepted
    message TEXT NOT NULL,
    version INTEGER NOT NULL,  -- its last good content, or 0
    PRIMARY KEY (source, path)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE versions (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    source         TEXT NOT NULL,
    path           TEXT NOT NULL,
    hash           INTEGER NOT NULL,
    modified       INTEGER NOT NULL,
    arrived        INTEGER NOT NULL,
    backfilled     INTEGER NOT NULL,
    named_directly INTEGER NOT NULL,
    outline        BLOB NOT NULL,
    forgotten      TEXT NOT NULL DEFAULT ''  -- suites, each followed by a newline
  ) STRICT;

  CREATE TABLE reports (version INTEGER PRIMARY KEY, data BLOB NOT NULL) STRICT;

  -- When each run took effect.
  CREATE TABLE effects (
    hardware TEXT NOT NULL,
    suite    TEXT NOT NULL,
    slot     TEXT NOT NULL,
    time     INTEGER NOT NULL,
    PRIMARY KEY (hardware, suite, slot)
  ) STRICT, WITHOUT ROWID;

  -- Findings, which can always be worked out again from the reports.
  CREATE TABLE cache (key INTEGER NOT NULL, part INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (key, part)) STRICT;
)sql"};

constexpr int kSchemaVersion = kMigrations.size();

void VerifyContent(Database& database) {
  Statement verdict = database.Query("PRAGMA integrity_check(1)");
  if (verdict.Next() && verdict.Bytes(0) != "ok") throw StoreError(verdict.Text(0));
  Statement blob = database.Query(
      "SELECT settings FROM sources UNION ALL SELECT outline FROM versions UNION ALL "
      "SELECT data FROM reports UNION ALL SELECT data FROM cache");
  while (blob.Next()) {
    if (!IsIntact(blob.Bytes(0))) throw StoreError("a record does not match its checksum");
  }
}

}  // namespace

int VerifiedVersion(Database& database) {
  std::int64_t version = 0;
  try {
    version = database.QueryInteger("PRAGMA user_version");
    if (version == 0 && database.QueryInteger("SELECT count(*) FROM sqlite_schema") == 0) return 0;
    if (database.QueryInteger("PRAGMA application_id") != kApplicationId || version < 1) {
      throw StoreError("some other program's database");
    }
    if (version <= kSchemaVersion) VerifyContent(database);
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

void Migrate(Database& database, int from_version) {
  database.ExecuteScript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304");
  if (from_version == kSchemaVersion) return;
  database.Transaction([&] {
    for (int step = from_version; step < kSchemaVersion; ++step) database.ExecuteScript(kMigrations.at(step));
    database.ExecuteScript(
        fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId, kSchemaVersion));
  });
}

}  // namespace tcid::store
