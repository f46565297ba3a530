// Every sample drop, cut at every byte, is rejected or read whole. A stream of lines may also be read with a failure.

#include <gtest/gtest.h>

#include "made_up_drops.h"
#include "scratch_folder.h"
#include "sources/selection.h"

namespace tcid::formats {
namespace {

namespace fs = std::filesystem;

void ExpectRejectedOrWhole(const fs::path& file) {
  const std::string bytes = FileBytes(file);
  const DropKind kind = sources::Select(file.native(), {}).value_or(DropKind::kResults);
  const auto whole = ParseDrop(bytes, file.filename(), kind);
  if (!whole) return;
  // The work grows with the square of the size, so a long file is cut at every byte only near its ends.
  constexpr std::size_t kThorough = 3000;
  for (std::size_t size = 0; size < bytes.size(); size += size < kThorough || size + 200 > bytes.size() ? 1 : 199) {
    const auto cut = ParseDrop(bytes.substr(0, size), file.filename(), kind);
    // Were it taken for some other kind of file, it would be ignored without a word.
    ASSERT_TRUE(cut ? *cut == *whole : cut.error().fault != Fault::kForeign) << file << " cut at " << size;
  }
}

// The samples have one Go package each, since nothing shows a cut that falls between two.
void ExpectStreamNeverGreen(const fs::path& file) {
  const std::string bytes = FileBytes(file);
  const std::size_t tests = ParseDrop(bytes, file.filename(), DropKind::kOtherResults).value().records.size();
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    const auto cut = ParseDrop(bytes.substr(0, size), file.filename(), DropKind::kOtherResults);
    bool is_seen = cut ? cut->records.size() == tests : !IsIgnored(cut.error().fault);
    for (const Record& record : cut ? cut->records : std::vector<Record>())
      is_seen = is_seen || record.status == Status::kError;
    ASSERT_TRUE(is_seen) << file << " cut at " << size;
  }
}

// The last row may end early, since nothing in the format can show that. No count may change.
void ExpectFolderRejectedOrWhole(const fs::path& folder) {
  const auto read = [&folder](std::string summary, std::string stats) {
    auto report = Parse({folder.filename(), DropKind::kReportFolder, std::move(summary), std::move(stats)});
    return report ? Tally(report->jobs.at(0).counts) : "";
  };
  const std::string summary = FileBytes(folder / "summary_short.txt");
  const std::string stats = FileBytes(folder / "stats.txt");
  const std::string whole = read(summary, stats);
  ASSERT_FALSE(whole.empty()) << folder;
  for (std::size_t size = 0; size < summary.size() + stats.size(); ++size) {
    const auto cut = size < summary.size() ? read(summary.substr(0, size), stats)
                                           : read(summary, stats.substr(0, size - summary.size()));
    ASSERT_TRUE(cut.empty() || cut == whole) << folder << " cut at " << size;
  }
}

int CutEverySampleIn(const fs::path& root) {
  int samples = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    const fs::path& path = entry.path();
    if (path.filename() == "summary_short.txt") {
      ExpectFolderRejectedOrWhole(path.parent_path());
    } else if (path.extension() == ".xml" || path.extension() == ".json" || path.extension() == ".trx") {
      ExpectRejectedOrWhole(path);
    } else if (path.extension() == ".tap" || path.extension() == ".jsonl") {
      ExpectStreamNeverGreen(path);
    } else {
      continue;
    }
    ++samples;
  }
  return samples;
}

TEST(CutDrops, OurSamplesAreRejectedOrReadWhole) { EXPECT_GT(CutEverySampleIn(TCID_TEST_DATA), 50); }

TEST(CutDrops, OtherProjectsReportsAreRejectedOrReadWhole) {
  const char* corpus = std::getenv("TCID_CORPUS");
  if (corpus == nullptr || !fs::exists(corpus)) GTEST_SKIP() << "TCID_CORPUS names no folder";
  EXPECT_GT(CutEverySampleIn(fs::path(corpus) / "junit" / "public"), 50);
}

}  // namespace
}  // namespace tcid::formats
