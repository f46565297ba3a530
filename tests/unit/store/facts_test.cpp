#include "store/facts.h"

#include <gmock/gmock.h>
#include <sqlite3.h>

#include "made_up_drops.h"
#include "store/blob.h"
#include "store/convert/old_blobs.h"
#include "store/sqlite.h"
#include "text/strings.h"

namespace tcid::store {
namespace {

// The rows of blobs that `query` selects from the store that schema 1 wrote.
std::vector<std::vector<std::string>> ReleasedBlobs(const char* query) {
  sqlite3* database = nullptr;
  sqlite3_open_v2("file:" TCID_TEST_DATA "/stores/1/tcid.db?immutable=1", &database,
                  SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, nullptr);
  sqlite3_stmt* statement = nullptr;
  sqlite3_prepare_v2(database, query, -1, &statement, nullptr);
  std::vector<std::vector<std::string>> rows;
  while (sqlite3_step(statement) == SQLITE_ROW) {
    std::vector<std::string>& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(statement); ++column) {
      const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
      row.emplace_back(bytes, sqlite3_column_bytes(statement, column));
    }
  }
  sqlite3_finalize(statement);
  sqlite3_close(database);
  return rows;
}

bool IsIntact(std::string_view blob) {
  try {
    ReadBlob(blob);
    return true;
  } catch (const StoreError&) {
    return false;
  }
}

TEST(StoredFacts, EveryReportOfSchema1IsReadAndCanBeWrittenAgain) {
  std::size_t jobs = 0;
  std::size_t cases = 0;
  for (const auto& row : ReleasedBlobs("SELECT outline, data FROM versions JOIN reports ON version = id")) {
    Report report = convert::ReadOldReport(row[1]);
    MoveTexts(report, TestTexts());
    EXPECT_EQ(convert::ReadOldHeader(row[0]), report.header);
    EXPECT_EQ(report.header.parser_version, 0);
    EXPECT_EQ(UnpackReport(PackReport(report)), report);
    jobs += report.jobs.size();
    cases += report.records.size();
  }
  EXPECT_GT(jobs, 0);
  EXPECT_GT(cases, 0);
}

TEST(StoredFacts, TheCasesOfSchema2AreReadAsTheyWereWritten) {
  // A pass and a failure, as layout 2 has it.
  const auto number = [](auto value) { return std::string(reinterpret_cast<const char*>(&value), sizeof value); };
  const auto row = [&](std::uint64_t start, double seconds, std::array<std::uint32_t, 4> sizes, Status status) {
    return number(start) + number(seconds) + number(0U) + number(sizes) + number(status) + number(false);
  };
  const std::string text = "m.Tonem.Ttwom.pyboom";
  const std::string zero = number(std::uint64_t{0});
  const std::string header =
      std::string("\1\0", 2) + zero + std::string("\0\1", 2) + zero + zero + zero + "\1" + number(0);
  const std::string blob =
      "\2" + MakeBlob(header + zero + zero + number(std::uint64_t{2}) + row(0, -1, {3, 3, 0, 0}, Status::kPassed) +
                      row(6, 1.5, {3, 3, 4, 4}, Status::kFailed) + number(std::uint64_t{text.size()}) + text + zero +
                      number(true) + zero);

  Report expected{.suspect = true};
  expected.Add({.classname = "m.T", .name = "one"});
  expected.Add({.classname = "m.T",
                .name = "two",
                .file = "m.py",
                .status = Status::kFailed,
                .seconds = 1.5,
                .message = "boom"});
  EXPECT_EQ(convert::ReadOldReport(blob), expected);
}

TEST(StoredFacts, TextsThatRepeatOrAreEmptyComeBackInTheirPlaces) {
  const std::vector<std::string> texts{"", "a", "a", "", "a", "bc", "a", "", "", "ab", "ab"};
  Report report;
  for (const std::string& text : texts) report.Add({.name = "t", .message = text});
  MoveTexts(report, TestTexts());
  const Report read = UnpackReport(PackReport(report));
  std::vector<std::string> messages;
  for (const Record& record : read.records) messages.push_back(TestTexts().Get(record.message));
  EXPECT_EQ(messages, texts);
}

TEST(StoredFacts, EverySourceOfSchema1IsRead) {
  const auto sources = ReleasedBlobs("SELECT name, settings FROM sources");
  ASSERT_FALSE(sources.empty());
  for (const auto& row : sources) EXPECT_EQ(convert::ReadOldSource(row[1]).name, row[0]);
}

TEST(StoredFacts, AReportKeepsItsParsersVersionAndItsSuites) {
  const Report report = StoredReport(
      "<testsuites name='all'><testsuite name='s' file='f' hostname='h' "
      "timestamp='2026-03-01T10:00:00'><testcase name='t' time='2'/></testsuite></testsuites>");
  EXPECT_EQ(UnpackReport(PackReport(report)), report);
  EXPECT_EQ(UnpackHeader(PackHeader(report.header)).parser_version, formats::ParserVersion(Format::kJunit));
}

TEST(StoredBlob, DamageNeverGivesOtherBytes) {
  const std::string bytes = std::string(100'000, 'a') + "the end";
  const std::string blob = MakeBlob(bytes);
  EXPECT_EQ(ReadBlob(blob), bytes);
  for (std::size_t at = 0; at < blob.size(); ++at) {
    EXPECT_FALSE(IsIntact(blob.substr(0, at))) << "cut at " << at;
    for (int bit = 0; bit < 8; ++bit) {
      std::string damaged = blob;
      damaged[at] = static_cast<char>(damaged[at] ^ (1 << bit));
      EXPECT_TRUE(!IsIntact(damaged) || ReadBlob(damaged) == bytes) << "byte " << at << ", bit " << bit;
    }
  }
}

TEST(StoredBlob, ACompressedBlobOfVersion1IsRead) {
  const std::string hashed = "z" + MakeBlob("some bytes");
  const convert::OldBlob content = convert::ReadOldBlob(fmt::format("{}{:016x}", hashed, text::Fingerprint(hashed)));
  EXPECT_EQ(content.layout, 1);
  EXPECT_EQ(content.bytes, "some bytes");
  EXPECT_THROW(convert::ReadOldBlob(hashed + "0123456789abcdef"), StoreError);
}

}  // namespace
}  // namespace tcid::store
