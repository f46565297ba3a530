// The store's tables. Times are Unix milliseconds, and the default branch's name is empty.

#include <fmt/format.h>

#include "store/schema.h"

namespace tcid::store {
namespace {

// What was read. A change to these, or to the layouts in facts.cpp, takes a new schema and a step in convert/.
constexpr const char* kFactTables = R"sql(
CREATE TABLE sources (
  name             TEXT PRIMARY KEY,  -- a key that it keeps when it is renamed; its present name is in `settings`
  settings         BLOB NOT NULL,
  registered       INTEGER NOT NULL,
  imported         INTEGER NOT NULL DEFAULT 0,  -- 1 once its first scan has been completed
  configured       INTEGER NOT NULL DEFAULT 1,  -- 1 if the last daemon's configuration had it
  location         TEXT NOT NULL,
  branches         TEXT NOT NULL,  -- patterns, each followed by a newline
  branch_retention INTEGER NOT NULL
) STRICT;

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
  stated    BLOB NOT NULL,     -- a StatedPlace, or no bytes for a file that is placed by its path
  PRIMARY KEY (source, path)
) STRICT, WITHOUT ROWID;
CREATE INDEX unread_files ON files (source, fault) WHERE fault <> -1 AND fault <> 4;
CREATE INDEX gone_files ON files (source, gone_from, hash) WHERE gone_from IS NOT NULL;

-- Each content that a path has had. See FileVersion.
CREATE TABLE versions (
  id             INTEGER PRIMARY KEY AUTOINCREMENT,
  source         TEXT NOT NULL,
  path           TEXT NOT NULL,
  hash           INTEGER NOT NULL,
  modified       INTEGER NOT NULL,
  arrived        INTEGER NOT NULL,
  backfilled     INTEGER NOT NULL,
  named_directly INTEGER NOT NULL,
  is_rewrite     INTEGER NOT NULL,
  header         BLOB NOT NULL,
  tests          BLOB NOT NULL,
  branch         TEXT NOT NULL,
  stated         BLOB NOT NULL,
  removed        INTEGER NOT NULL DEFAULT 0  -- it is deleted once its run has been told
) STRICT;
CREATE TABLE reports (version INTEGER PRIMARY KEY, data BLOB NOT NULL) STRICT;
CREATE TABLE forgotten (version INTEGER NOT NULL, suite TEXT NOT NULL, PRIMARY KEY (version, suite))
  STRICT, WITHOUT ROWID;
-- The versions that were added, altered or removed, and whose runs have not been told yet.
CREATE TABLE changes (version INTEGER PRIMARY KEY) STRICT;

-- Pages of names and messages. See text::Texts.
CREATE TABLE texts (page INTEGER PRIMARY KEY, kind INTEGER NOT NULL, size INTEGER NOT NULL, data BLOB NOT NULL) STRICT;

-- What each upload source has created, which is limited.
CREATE TABLE uploaded_suites (
  source      TEXT NOT NULL,
  hardware    TEXT NOT NULL,
  suite       TEXT NOT NULL,
  last_upload INTEGER NOT NULL,
  PRIMARY KEY (source, hardware, suite)
) STRICT, WITHOUT ROWID;
)sql";

// What was worked out. Only the publish times and the streaks that began in expired runs cannot be worked out again.
constexpr const char* kRunTables = R"sql(
-- See RunRow.
CREATE TABLE runs (
  number         INTEGER PRIMARY KEY AUTOINCREMENT,
  hardware       TEXT NOT NULL,
  suite          TEXT NOT NULL,
  branch         TEXT NOT NULL,
  name           TEXT,  -- NULL once it has expired, and is kept only because a streak or the next run needs it
  outline        BLOB NOT NULL DEFAULT x'',  -- no bytes if it has no files
  loose_since    INTEGER,  -- for a run of loose files, where it stands among the others
  lacks_files    INTEGER NOT NULL DEFAULT 0,
  arrived        INTEGER NOT NULL DEFAULT 0,
  expires        INTEGER,  -- set only if its branch is not tracked
  day            INTEGER,
  published_at   INTEGER,
  findings       INTEGER NOT NULL DEFAULT 0,
  follows        INTEGER NOT NULL DEFAULT 0,
  inputs         INTEGER NOT NULL DEFAULT 0,
  settings       INTEGER NOT NULL DEFAULT 0,
  label          TEXT NOT NULL DEFAULT '',  -- these three as of its findings
  time           INTEGER NOT NULL DEFAULT 0,
  commit_hash    TEXT NOT NULL DEFAULT '',
  flakes         BLOB,  -- of a run whose branch is not tracked; NULL until it has been searched
  excuses        BLOB,  -- what its baseline excuses; NULL until it has been judged
  UNIQUE (name, branch, hardware, suite)
) STRICT;
CREATE INDEX loose_runs ON runs (hardware, suite, branch, loose_since) WHERE loose_since IS NOT NULL;
CREATE INDEX runs_lacking_files ON runs (number) WHERE lacks_files;
CREATE INDEX untracked_runs ON runs (branch, arrived) WHERE expires IS NOT NULL;
CREATE INDEX expiring_runs ON runs (expires) WHERE expires IS NOT NULL;

CREATE TABLE run_files (
  run     INTEGER NOT NULL,
  version INTEGER NOT NULL,
  folder  INTEGER NOT NULL,  -- a hash of its source and run folder, or 0 for a loose file
  content INTEGER NOT NULL,  -- a hash of its stream and its bytes
  PRIMARY KEY (run, version)
) STRICT, WITHOUT ROWID;
CREATE INDEX run_files_by_version ON run_files (version);
CREATE INDEX run_files_by_folder ON run_files (folder) WHERE folder <> 0;
CREATE INDEX run_files_by_content ON run_files (content, folder <> 0);

-- A run's results and its findings have one id. They never change: a run that is analysed again gets new ones.
CREATE TABLE results (id INTEGER PRIMARY KEY, outcomes BLOB NOT NULL) STRICT;
CREATE TABLE findings (
  id       INTEGER PRIMARY KEY,
  summary  BLOB NOT NULL,
  models   BLOB NOT NULL,
  rankings BLOB NOT NULL,
  tests    BLOB NOT NULL,
  details  BLOB NOT NULL,
  ended    BLOB NOT NULL DEFAULT x''
) STRICT;
-- What was open after a run, so that the analysis can go on from there. Only some runs keep it.
CREATE TABLE states (id INTEGER PRIMARY KEY, state BLOB NOT NULL) STRICT;
-- Those that no run has any more. A page may still be reading them.
CREATE TABLE unused_findings (id INTEGER PRIMARY KEY) STRICT;

-- See StreakRow.
CREATE TABLE streaks (
  first_run     INTEGER NOT NULL,
  model         INTEGER NOT NULL,
  test          INTEGER NOT NULL,
  cell          INTEGER NOT NULL,
  gpu_mode      INTEGER NOT NULL,
  last_good_run INTEGER,
  new_test      INTEGER NOT NULL,
  verdict       BLOB NOT NULL,
  renamed_in    INTEGER,  -- the run from which its test has this name, if that is not its first
  end_run       INTEGER,
  PRIMARY KEY (first_run, model, test, cell, gpu_mode)
) STRICT, WITHOUT ROWID;
CREATE INDEX streaks_by_end ON streaks (end_run);
CREATE INDEX renamed_streaks ON streaks (renamed_in) WHERE renamed_in IS NOT NULL;

-- See RunsOrigin.
CREATE TABLE origin (
  code          INTEGER NOT NULL,
  sources       INTEGER NOT NULL,
  settings      INTEGER NOT NULL,
  unread_files  INTEGER NOT NULL,
  removed_files INTEGER NOT NULL  -- since unused texts were last removed
) STRICT;
INSERT INTO origin VALUES (0, 0, 0, 0, 0);
)sql";

constexpr const char* kTablesOfSchema5 = R"sql(
-- Each name that an upload has given for its default branch.
CREATE TABLE default_branches (source TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (source, name))
  STRICT, WITHOUT ROWID;

-- The last upload of each job and file, if it was refused.
CREATE TABLE refused_uploads (
  source  TEXT NOT NULL,
  sender  TEXT NOT NULL,
  path    TEXT NOT NULL,
  fault   INTEGER NOT NULL,
  message TEXT NOT NULL,
  time    INTEGER NOT NULL,
  PRIMARY KEY (source, sender)
) STRICT, WITHOUT ROWID;

-- The first run that each configured issue covers, in each stream that had runs when it was added. Every issue also has a
-- row with no hardware.
CREATE TABLE known_issues (
  issue    INTEGER NOT NULL,
  hardware TEXT NOT NULL,
  suite    TEXT NOT NULL,
  branch   TEXT NOT NULL,
  since    INTEGER NOT NULL,
  PRIMARY KEY (issue, hardware, suite, branch)
) STRICT, WITHOUT ROWID;
CREATE INDEX runs_without_flakes ON runs (branch) WHERE expires IS NOT NULL AND flakes IS NULL;
-- Hashes of the patterns for secrets that nothing in the store matches.
CREATE TABLE redactions (pattern INTEGER PRIMARY KEY) STRICT;
)sql";

// What people have recorded. See results/triage.h.
constexpr const char* kTablesOfSchema6 = R"sql(
CREATE TABLE known_issue_records (number INTEGER PRIMARY KEY, data BLOB NOT NULL) STRICT;
CREATE TABLE incident_notes (number INTEGER PRIMARY KEY, data BLOB NOT NULL) STRICT;
)sql";

}  // namespace

void CreateTables(Database& database) {
  database.ExecuteScript(kFactTables);
  database.ExecuteScript(kRunTables);
  CreateTablesSince(4, database);
}

void CreateTablesSince(int version, Database& database) {
  if (version < 5) database.ExecuteScript(kTablesOfSchema5);
  database.ExecuteScript(kTablesOfSchema6);
  database.ExecuteScript(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId, kSchemaVersion));
}

}  // namespace tcid::store
