#include "store/sqlite.h"

#include <gtest/gtest.h>

#include "scratch_folder.h"

namespace tcid::store {
namespace {

// The writer locks others out, so the reader has to do without locks.
class ReadingWithoutLocks : public testing::Test {
 protected:
  ReadingWithoutLocks() {
    writer.ExecuteScript("PRAGMA journal_mode = WAL; CREATE TABLE numbers (n); INSERT INTO numbers VALUES (1)");
  }

  static std::int64_t Sum(Database& database) { return database.QueryInteger("SELECT sum(n) FROM numbers"); }

  ScratchFolder folder;
  Database writer{folder / "db", Database::Mode::kExclusive};
};

TEST_F(ReadingWithoutLocks, KeepsItsViewWhileTheLogGrowsAndFailsOnceItIsOverwritten) {
  Database reader(folder / "db", Database::Mode::kReadOnly);
  reader.Execute("BEGIN");
  EXPECT_EQ(Sum(reader), 1);

  writer.Execute("INSERT INTO numbers VALUES (2)");
  EXPECT_EQ(Sum(reader), 1);

  writer.Execute("PRAGMA wal_checkpoint");
  EXPECT_THROW(Sum(reader), AccessError);
}

TEST_F(ReadingWithoutLocks, FailsOnceTheLogStartsAgain) {
  writer.Execute("PRAGMA wal_checkpoint");
  Database reader(folder / "db", Database::Mode::kReadOnly);
  EXPECT_EQ(Sum(reader), 1);

  writer.Execute("INSERT INTO numbers VALUES (2)");
  EXPECT_THROW(Sum(reader), AccessError);
}

}  // namespace
}  // namespace tcid::store
