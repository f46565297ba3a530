#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "history/placed_runs.h"
#include "store/facts.h"
#include "store/store.h"

namespace tcid::store {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// The runs of a branch that is not tracked are kept for 14 days.
class UntrackedExpiry : public testing::Test {
 protected:
  UntrackedExpiry() {
    config_.sources[0].upload.emplace();
    store_->Register(config_.sources, Day(0));
  }

  void Accept(const std::string& branch, const std::string& run, int day) {
    const std::string path = branch + "/" + run + "/good.xml";
    const auto stated = std::make_shared<const StatedPlace>(StatedPlace{.run = run, .branch = branch});
    store_->Write("uploads", [&](SourceWriter& writer) {
      const std::int64_t id = writer.AddVersion(
          {.path = path, .hash = 1, .arrived = Day(day), .header = {.suites = {{"tests"}}}, .stated = stated},
          PackReport({}));
      writer.SetState(path, {.version = id, .hash = 1, .modified = Day(day), .stated = stated});
    });
    history::AllRunsOf(*store_, config_, Day(day));
  }

  void Refuse(const std::string& branch, const std::string& run, int day, const std::string& source = "uploads") {
    const auto stated = std::make_shared<const StatedPlace>(StatedPlace{.run = run, .branch = branch});
    store_->Write(source, [&](SourceWriter& writer) {
      writer.SetState(branch + "/" + run + "/bad.xml",
                      {.problem = Error{Fault::kTruncated, "cut short"}, .modified = Day(day), .stated = stated});
    });
  }

  std::vector<std::string> FilesLeftOn(int day, const std::string& source = "uploads") {
    store_->ExpireUntrackedRuns(Day(day));
    std::vector<std::string> paths;
    for (const auto& [path, state] : store_->FileStatesOf(source)) paths.push_back(path);
    return paths;
  }

 private:
  static Time Day(int day) { return Time() + (20'000 + day) * kDay; }

  config::Config config_{.sources = {{.name = "uploads", .hardware = "cpu"}, {.name = "polled"}}};
  const std::unique_ptr<Store> store_ = Store::InMemory();
};

TEST_F(UntrackedExpiry, AnUploadedRunLeavesNoRowBehind) {
  Accept("pull-7", "1", 0);
  Refuse("pull-7", "1", 0);
  Refuse("pull-8", "2", 0);

  EXPECT_THAT(FilesLeftOn(13), ElementsAre("pull-7/1/bad.xml", "pull-7/1/good.xml", "pull-8/2/bad.xml"));
  EXPECT_THAT(FilesLeftOn(14), IsEmpty());
}

TEST_F(UntrackedExpiry, ARefusalStaysAsLongAsItsOwnRun) {
  Refuse("pull-7", "1", 0);
  Refuse("pull-7", "2", 0);
  Accept("pull-7", "2", 5);

  EXPECT_THAT(FilesLeftOn(14), ElementsAre("pull-7/2/bad.xml", "pull-7/2/good.xml"));
  EXPECT_THAT(FilesLeftOn(19), IsEmpty());
}

TEST_F(UntrackedExpiry, RefusalsOfTrackedBranchesAndOfOtherSourcesStay) {
  Refuse("main", "1", 0);
  Refuse("pull-7", "2", 0, "polled");

  EXPECT_THAT(FilesLeftOn(100), ElementsAre("main/1/bad.xml"));
  EXPECT_THAT(FilesLeftOn(100, "polled"), ElementsAre("pull-7/2/bad.xml"));
}

}  // namespace
}  // namespace tcid::store
