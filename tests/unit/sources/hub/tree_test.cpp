#include "sources/hub/tree.h"

#include <gmock/gmock.h>

namespace tcid::sources::hub {
namespace {

TEST(HubTree, ReadsFilesAndFoldersAndSkipsNestedFields) {
  const auto nodes = ParseTreePage(R"([
    {"type": "directory", "oid": "d1", "path": "2026-01-02"},
    {"type": "file", "oid": "f1", "size": 24, "lfs": {"oid": "other", "size": 133}, "path": "a", "x": [1, "b", null]}
  ])");
  EXPECT_THAT(nodes.value(), testing::ElementsAre(Node{"2026-01-02", "d1", 0, false}, Node{"a", "f1", 24, true}));
}

TEST(HubTree, AnythingButAListOfEntriesFailsThePage) {
  for (const char* json :
       {"", "<html>", "{}", "null", "[1]", "[[]]", R"({"error": {"path": "a", "oid": "f"}})",
        R"([{"type": "file", "oid": "f", "path": "a"}])", R"([{"type": "file", "oid": "f", "path": "a", "size": -1}])",
        R"([{"type": "directory", "path": "a"}])", R"([{"type": "directory", "oid": "d", "path": "a"})"}) {
    EXPECT_FALSE(ParseTreePage(json)) << json;
  }
  EXPECT_FALSE(ParseTreePage(R"([{"x": )" + std::string(100'000, '[')));
  EXPECT_THAT(ParseTreePage("[]").value(), testing::IsEmpty());
}

TEST(HubTree, ACommitCannotChangeTheAddressItGoesInto) {
  EXPECT_EQ(ParseCommit(R"({"siblings": [{"sha": "no"}], "sha": "abc123"})").value(), "abc123");
  for (const char* json : {R"({"sha": "../x"})", R"({"sha": 1})", "{}", "[]", R"("abc")"}) {
    EXPECT_FALSE(ParseCommit(json)) << json;
  }
}

TEST(HubTree, PlainPathsStayInsideTheDataset) {
  EXPECT_TRUE(IsPlainPath("2026-01-02/a b/é..json"));
  for (const char* path : {"", "/a", "a/", "a//b", "../a", "a/../b", "a/./b", "a\\b", "a\nb", "a\x7f"}) {
    EXPECT_FALSE(IsPlainPath(path)) << path;
  }
  EXPECT_FALSE(IsPlainPath(std::string_view("a\0b", 3)));
  EXPECT_FALSE(IsPlainPath(std::string(2000, 'a')));
}

}  // namespace
}  // namespace tcid::sources::hub
