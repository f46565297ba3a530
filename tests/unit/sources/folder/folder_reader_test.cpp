#include "sources/folder/folder_reader.h"

#include <gmock/gmock.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include "scratch_folder.h"

namespace tcid::sources {
namespace {

using testing::ElementsAre;
using testing::Field;

auto Named(const std::string& name) { return Field(&Child::name, name); }

struct stat StatusOf(const std::string& path) {
  struct stat status {};
  EXPECT_EQ(stat(path.c_str(), &status), 0);
  return status;
}

class FolderReading : public testing::Test {
 protected:
  FolderReading() { scratch_.Write("drops/b.xml", ""); }

  FolderReader::Children Scan(const std::string& path, const struct stat& status, Time now, std::size_t most = 1000) {
    reader_.BeginScan(now);
    return reader_.ChildrenOf(path, status, most).value();
  }
  FolderReader::Children ScanADayLater(const std::string& path) { return Scan(path, StatusOf(path), Now() + kDay); }

  const ScratchFolder scratch_;
  const std::string drops_ = scratch_ / "drops";
  FolderReader reader_;
};

TEST_F(FolderReading, UnchangedLocalFolderIsNotReadAgain) {
  struct statfs system {};
  ASSERT_EQ(statfs(drops_.c_str(), &system), 0);
  if (system.f_type != EXT4_SUPER_MAGIC && system.f_type != TMPFS_MAGIC) GTEST_SKIP() << "needs ext4 or tmpfs";
  const auto first = ScanADayLater(drops_);
  EXPECT_EQ(ScanADayLater(drops_), first);
  EXPECT_EQ(ScanADayLater(drops_), first);
}

TEST_F(FolderReading, OtherFileSystemIsAlwaysRead) {
  const auto first = ScanADayLater("/proc/self");
  EXPECT_NE(ScanADayLater("/proc/self"), first);
}

TEST_F(FolderReading, NewFileIsSeenEvenIfTheFolderIsBackdated) {
  const auto modified = std::filesystem::last_write_time(drops_);
  const timespec changed = StatusOf(drops_).st_ctim;
  ScanADayLater(drops_);
  scratch_.Write("drops/a.xml", "");
  do {
    std::filesystem::last_write_time(drops_, modified);
  } while (StatusOf(drops_).st_ctim.tv_sec == changed.tv_sec && StatusOf(drops_).st_ctim.tv_nsec == changed.tv_nsec);
  EXPECT_THAT(*ScanADayLater(drops_), ElementsAre(Named("a.xml"), Named("b.xml")));
}

TEST_F(FolderReading, SecondChangeInTheSameTickIsSeen) {
  const struct stat same = StatusOf(drops_);
  const Time then{std::chrono::seconds(same.st_ctim.tv_sec)};
  Scan(drops_, same, then);
  scratch_.Write("drops/a.xml", "");
  EXPECT_THAT(*Scan(drops_, same, then + kDay), ElementsAre(Named("a.xml"), Named("b.xml")));
}

TEST_F(FolderReading, SwappedLinkIsFollowed) {
  scratch_.Write("other/c.xml", "");
  std::filesystem::create_symlink("drops", scratch_ / "link");
  ScanADayLater(scratch_ / "link");
  std::filesystem::remove(scratch_ / "link");
  std::filesystem::create_symlink("other", scratch_ / "link");
  EXPECT_THAT(*ScanADayLater(scratch_ / "link"), ElementsAre(Named("c.xml")));
}

TEST_F(FolderReading, ListThatWasCutAtTheLimitIsNotKept) {
  scratch_.Write("drops/a.xml", "");
  EXPECT_EQ(Scan(drops_, StatusOf(drops_), Now() + kDay, 0)->size(), 1U);
  EXPECT_EQ(ScanADayLater(drops_)->size(), 2U);
}

}  // namespace
}  // namespace tcid::sources
