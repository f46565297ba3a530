#include <gtest/gtest.h>

#include "scratch_folder.h"
#include "store/store.h"

namespace tcid::store {
namespace {

using Kind = text::Texts::Kind;

TEST(StoredTexts, ANameKeepsItsOneIdAcrossPagesAndRestarts) {
  const ScratchFolder scratch;
  const auto open = [&scratch] { return Store::Open(scratch / "store", Store::Access::kOwn).value(); };
  std::vector<TextId> ids;
  for (int start = 0; start < 2; ++start) {
    const std::unique_ptr<Store> store = open();
    for (std::size_t number = 0; number < 10'000; ++number) {
      const TextId id = store->texts().Add(Kind::kName, "test_" + std::to_string(number));
      if (start == 0) ids.push_back(id);
      ASSERT_EQ(id, ids[number]);
    }
    store->WriteRuns([](RunWriter&) {});
    store->texts().FreeMemory();
    EXPECT_EQ(store->texts().Get(ids[9'999]), "test_9999");
    EXPECT_EQ(store->texts().FindName("test_7"), ids[7]);
    EXPECT_EQ(store->texts().FindName("test_x"), std::nullopt);
  }
}

}  // namespace
}  // namespace tcid::store
