#include "store/convert/convert.h"

#include <fmt/format.h>

#include <map>

#include "store/convert/old_blobs.h"
#include "store/facts.h"
#include "store/file_facts.h"
#include "store/rows.h"
#include "store/schema.h"

namespace tcid::store::convert {
namespace {

// Makes room for the present tables. What is dropped can be worked out again, and not every schema has it.
constexpr const char* kSetOldTablesAside = R"sql(
DROP TABLE cache;
DROP TABLE IF EXISTS runs;
DROP TABLE IF EXISTS streams;
DROP TABLE IF EXISTS runs_origin;
DROP TABLE IF EXISTS untracked_files;
DROP TABLE IF EXISTS changes;
DROP INDEX IF EXISTS unread_files;
DROP INDEX IF EXISTS gone_files;
ALTER TABLE sources RENAME TO old_sources;
ALTER TABLE files RENAME TO old_files;
ALTER TABLE versions RENAME TO old_versions;
ALTER TABLE reports RENAME TO old_reports;
ALTER TABLE forgotten RENAME TO old_forgotten;
ALTER TABLE uploaded_suites RENAME TO old_uploaded_suites;
)sql";

// Blobs other than the reports are copied as they are, and converted afterwards. A StatedPlace has kept its layout,
// and only loses the byte before its frame.
constexpr const char* kCopyRows = R"sql(
INSERT INTO sources
  SELECT name, settings, registered, imported, configured, location, branches, branch_retention FROM old_sources;
INSERT INTO files
  SELECT source, path, stamp, fault, message, was_read, gone_from, version, hash, modified, format, parser,
         ifnull(substr(stated, 2), x'')
  FROM old_files;
INSERT INTO versions
  SELECT id, source, path, hash, modified, arrived, backfilled, named_directly,
         id > min(id) OVER (PARTITION BY source, path), header, x'', branch, ifnull(substr(stated, 2), x''), 0
  FROM old_versions WHERE NOT removed;
DELETE FROM sqlite_sequence WHERE name = 'versions';
UPDATE sqlite_sequence SET name = 'versions' WHERE name = 'old_versions';
INSERT INTO forgotten SELECT version, suite FROM old_forgotten;
INSERT INTO uploaded_suites SELECT source, hardware, suite, last_upload FROM old_uploaded_suites;

-- The kinds were: a run folder, the first of a run's loose files, and a day of the Hub.
INSERT OR IGNORE INTO runs (hardware, suite, branch, name, day, published_at)
  SELECT hardware, suite, branch, CASE kind WHEN 0 THEN name WHEN 1 THEN 'file ' || name ELSE 'day ' || name END,
         CASE kind WHEN 2 THEN 1000 * unixepoch(name) END, time
  FROM publish_times;
)sql";

constexpr const char* kDropOldTables = R"sql(
DROP TABLE old_sources;
DROP TABLE old_files;
DROP TABLE old_versions;
DROP TABLE old_reports;
DROP TABLE old_forgotten;
DROP TABLE old_uploaded_suites;
DROP TABLE publish_times;
DROP TABLE retention_cuts;
)sql";

void SaveTexts(text::Texts& texts, Database& database) {
  for (const PackedPage& page : UnsavedPagesOf(texts)) {
    SavePage(database, page);
    texts.MarkSaved(page.number, page.size);
  }
}

void ConvertSources(Database& database) {
  for (Statement row = database.Query("SELECT name, settings FROM old_sources"); row.Next();) {
    database.Execute("UPDATE sources SET settings = ? WHERE name = ?", Blob{PackSource(ReadOldSource(row.Bytes(1)))},
                     row.Bytes(0));
  }
}

// A version that was forgotten has no report.
void ConvertReports(Database& database, text::Texts& texts) {
  Statement row = database.Query(
      "SELECT id, header, data FROM old_versions LEFT JOIN old_reports ON version = id WHERE NOT removed ORDER BY id");
  while (row.Next()) {
    const bool has_report = !row.Bytes(2).empty();
    const FileFacts facts = has_report ? FactsOf(ReadOldReport(row.Bytes(2)), texts) : FileFacts();
    database.Execute("UPDATE versions SET header = ?, tests = ? WHERE id = ?",
                     Blob{PackHeader(ReadOldHeader(row.Bytes(1)))}, Blob{PackSample(facts.tests)}, row.Integer(0));
    if (has_report) database.Execute("INSERT INTO reports VALUES (?, ?)", row.Integer(0), Blob{facts.packed_report});
    SaveTexts(texts, database);
  }
}

void ConvertStreaks(Database& database, text::Texts& texts) {
  for (Statement row = database.Query("SELECT hardware, suite, branch, state_layout, state FROM retention_cuts");
       row.Next();) {
    std::map<std::pair<Time, std::string>, std::int64_t> numbers;
    const auto with_row = [&](RunMark run) {
      std::int64_t& number = numbers[{run.time, run.id}];
      if (number == 0) {
        database.Execute(
            "INSERT INTO runs (hardware, suite, branch, label, time, commit_hash) VALUES (?, ?, ?, ?, ?, ?)",
            row.Bytes(0), row.Bytes(1), row.Bytes(2), run.id, run.time, run.commit);
        number = database.QueryInteger("SELECT last_insert_rowid()");
      }
      run.number = number;
      return std::make_shared<const RunMark>(std::move(run));
    };
    for (const OldStreak& old : ReadOldStreaks(row.Bytes(3), row.Bytes(4))) {
      SaveStreak(database, {.first_bad = with_row(old.first_bad),
                            .last_good = old.last_good ? with_row(*old.last_good) : nullptr,
                            .model = texts.Add(text::Texts::Kind::kName, old.model),
                            .test = {.name = texts.Add(text::Texts::Kind::kName, old.test), .mode = old.mode},
                            .new_test = old.new_test,
                            .verdict = old.verdict ? std::make_shared<const Verdict>(*old.verdict) : nullptr});
    }
  }
  SaveTexts(texts, database);
}

}  // namespace

void CheckEveryBlob(Database& database, int version) {
  std::string query =
      fmt::format("SELECT settings FROM sources UNION ALL SELECT data FROM reports UNION ALL {}",
                  version == 1 ? "SELECT outline FROM versions"
                               : "SELECT header FROM versions UNION ALL SELECT state FROM retention_cuts");
  for (const char* table : {"versions", "files"}) {
    if (version >= 3) query += fmt::format(" UNION ALL SELECT stated FROM {} WHERE length(stated) > 0", table);
  }
  for (Statement blob = database.Query(query); blob.Next();) ReadOldBlob(blob.Bytes(0));
}

void Convert(Database& database, int version) {
  database.Transaction([&] {
    if (version == 4) {
      database.ExecuteScript(
          "DROP TABLE incidents; ALTER TABLE findings ADD COLUMN ended BLOB NOT NULL DEFAULT x'';"
          "ALTER TABLE runs ADD COLUMN flakes BLOB; ALTER TABLE runs ADD COLUMN excuses BLOB; UPDATE runs SET findings "
          "= 0");
    }
    if (version > kLastSchemaWithOldBlobs) return CreateTablesSince(version, database);
    BringToSchema3(database, version);
    database.ExecuteScript(kSetOldTablesAside);
    CreateTables(database);
    database.ExecuteScript(kCopyRows);
    text::Texts texts;
    ConvertSources(database);
    ConvertReports(database, texts);
    ConvertStreaks(database, texts);
    database.ExecuteScript(kDropOldTables);
  });
}

}  // namespace tcid::store::convert
