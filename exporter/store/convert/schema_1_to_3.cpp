// Takes a store from schema 1 to schema 3, without the tables and indexes that convert.cpp would drop at once.
// Times are Unix milliseconds.

#include "store/convert/old_blobs.h"
#include "text/strings.h"

namespace tcid::store::convert {
namespace {

constexpr const char* kToVersion2 = R"sql(
  -- From here on, `name` is a key that a source keeps when it is renamed. Its present name is in `settings`.
  ALTER TABLE sources ADD COLUMN location TEXT NOT NULL DEFAULT '';

  -- What was last seen at each path, so that an unchanged file is not read again.
  CREATE TABLE files (
    source    TEXT NOT NULL,
    path      TEXT NOT NULL,
    stamp     TEXT NOT NULL,
    fault     INTEGER NOT NULL,  -- -1 if it was accepted
    message   TEXT NOT NULL,
    was_read  INTEGER NOT NULL,
    gone_from TEXT,              -- NULL while the file is there, and then the run that it was in
    version   INTEGER NOT NULL,  -- this and the rest are about its last good content, or 0
    hash      INTEGER NOT NULL,
    modified  INTEGER NOT NULL,
    format    INTEGER NOT NULL,
    parser    INTEGER NOT NULL,
    PRIMARY KEY (source, path)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO files
    SELECT s.source, s.path, stamp, fault, message, fault <> 0 AND message NOT LIKE '%(limits.file_size)', NULL,
           version, ifnull(hash, 0), ifnull(modified, 0), 0, 0
    FROM sightings s LEFT JOIN versions v ON v.id = s.version;
  DROP TABLE sightings;

  ALTER TABLE versions RENAME COLUMN outline TO header;
  ALTER TABLE versions ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;
  -- Version 1 took a file that is dated before 1990 to have arrived then.
  UPDATE versions SET arrived = ifnull((SELECT registered FROM sources WHERE name = source), arrived)
    WHERE arrived < 631152000000;

  CREATE TABLE forgotten (version INTEGER NOT NULL, suite TEXT NOT NULL, PRIMARY KEY (version, suite))
    STRICT, WITHOUT ROWID;

  -- When each run was first served. In this table and those below, the default branch's name is empty.
  CREATE TABLE publish_times (
    hardware TEXT NOT NULL,
    suite    TEXT NOT NULL,
    branch   TEXT NOT NULL,
    kind     INTEGER NOT NULL,  -- with the name, a StableRunId
    name     TEXT NOT NULL,
    time     INTEGER NOT NULL,
    PRIMARY KEY (hardware, suite, branch, kind, name)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO publish_times
    SELECT hardware, suite, '', CASE WHEN slot LIKE 'folder %' THEN 0 WHEN slot LIKE 'file %' THEN 1 ELSE 2 END,
           substr(slot, instr(slot, ' ') + 1), time
    FROM effects;
  DROP TABLE effects;

  CREATE TABLE retention_cuts (
    hardware     TEXT NOT NULL,
    suite        TEXT NOT NULL,
    branch       TEXT NOT NULL,
    runs         INTEGER NOT NULL,
    time         INTEGER NOT NULL,
    findings_key INTEGER NOT NULL,
    settings_key INTEGER NOT NULL,
    state_layout TEXT NOT NULL,
    state        BLOB NOT NULL,
    PRIMARY KEY (hardware, suite, branch)
  ) STRICT;
)sql";

constexpr const char* kToVersion3 = R"sql(
  ALTER TABLE sources ADD COLUMN branches TEXT NOT NULL DEFAULT '';  -- patterns, each followed by a newline
  ALTER TABLE sources ADD COLUMN branch_retention INTEGER NOT NULL DEFAULT 1209600000;
  -- What a property in the file says. Files that are stored already stay with the default branch.
  ALTER TABLE versions ADD COLUMN branch TEXT NOT NULL DEFAULT '';

  -- A StatedPlace, or no bytes for a file that is placed by its path.
  ALTER TABLE versions ADD COLUMN stated BLOB NOT NULL DEFAULT x'';
  ALTER TABLE files ADD COLUMN stated BLOB NOT NULL DEFAULT x'';

  -- What each upload source has created, which is limited.
  CREATE TABLE uploaded_suites (
    source      TEXT NOT NULL,
    hardware    TEXT NOT NULL,
    suite       TEXT NOT NULL,
    last_upload INTEGER NOT NULL,
    PRIMARY KEY (source, hardware, suite)
  ) STRICT, WITHOUT ROWID;
)sql";

// The part of the step to version 2 that has to look inside values.
void SpreadOutVersions(Database& database) {
  for (auto row = database.Query("SELECT id, source, path, header, forgotten FROM versions"); row.Next();) {
    const ReportHeader header = ReadOldHeader(row.Bytes(3));
    database.Execute("UPDATE files SET format = ?, parser = ? WHERE source = ? AND path = ? AND version = ?",
                     static_cast<int>(header.format), header.parser_version, row.Bytes(1), row.Bytes(2),
                     row.Integer(0));
    for (const std::string_view suite : text::Split(row.Bytes(4), '\n')) {
      if (!suite.empty()) database.Execute("INSERT OR IGNORE INTO forgotten VALUES (?, ?)", row.Integer(0), suite);
    }
  }
  database.ExecuteScript("ALTER TABLE versions DROP COLUMN forgotten");
}

}  // namespace

void BringToSchema3(Database& database, int version) {
  if (version == 1) {
    database.ExecuteScript(kToVersion2);
    SpreadOutVersions(database);
  }
  if (version <= 2) database.ExecuteScript(kToVersion3);
}

}  // namespace tcid::store::convert
