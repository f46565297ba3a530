#include "config/codeowners.h"

#include <gtest/gtest.h>

#include "config/load.h"
#include "history/triage/owners.h"

namespace tcid::config {
namespace {

using Syntax = CodeOwners::Syntax;

bool RuleMatches(const std::string& pattern, const std::string& path, Syntax syntax = Syntax::kGitHub) {
  return !CodeOwners("CODEOWNERS", pattern + " @a", syntax).Of(path).empty();
}

TEST(CodeOwners, PatternsMatchAsGitHubDocumentsThem) {
  EXPECT_TRUE(RuleMatches("*.js", "a/b/c.js"));
  EXPECT_TRUE(RuleMatches("/docs/", "docs/a/b.md"));
  EXPECT_FALSE(RuleMatches("/docs/", "src/docs/b.md"));
  EXPECT_TRUE(RuleMatches("apps/", "src/apps/a/b.py"));
  EXPECT_FALSE(RuleMatches("apps/", "src/apps"));
  EXPECT_TRUE(RuleMatches("docs/*", "docs/a.md"));
  EXPECT_FALSE(RuleMatches("docs/*", "docs/a/b.md"));
  EXPECT_TRUE(RuleMatches("**/logs", "a/b/logs/c/d"));
  EXPECT_TRUE(RuleMatches("/apps/github", "apps/github/a.py"));
  EXPECT_FALSE(RuleMatches("/apps/git", "apps/github/a.py"));
  EXPECT_TRUE(RuleMatches("/a/**/b.py", "a/b.py"));
  EXPECT_FALSE(RuleMatches("internal/README.md", "a/internal/README.md"));
  EXPECT_FALSE(RuleMatches("/Docs/", "docs/a.md"));
  EXPECT_TRUE(RuleMatches("/app/[id]/", "app/[id]/a.ts"));
  EXPECT_TRUE(RuleMatches(R"(/my\ tests/)", "my tests/a.py"));
  EXPECT_FALSE(RuleMatches("!a.py", "a.py"));
}

TEST(CodeOwners, GitLabFindsAPathAtAnyDepthAndNeedsASlashForAFolder) {
  EXPECT_TRUE(RuleMatches("internal/README.md", "a/internal/README.md", Syntax::kGitLab));
  EXPECT_FALSE(RuleMatches("/apps", "apps/a.py", Syntax::kGitLab));
  EXPECT_TRUE(RuleMatches("/apps/", "apps/a/b.py", Syntax::kGitLab));
}

TEST(CodeOwners, TheLastLineOfEachSectionCounts) {
  const CodeOwners rules("CODEOWNERS",
                         "* @all\n[QA][2] @qa @@maintainer\n/tests/\n!/tests/old/\n^[Python]\n*.py @py # or @b/c/d\n"
                         "[qa]\n/tests/cart/ @cart\n/tests/old/ @late\n",
                         Syntax::kGitHub);
  EXPECT_EQ(rules.Of("tests/a.rb"), (Owners{"@all", "@qa", "@@maintainer"}));
  EXPECT_EQ(rules.Of("tests/cart/a.py"), (Owners{"@all", "@cart", "@py", "@b/c/d"}));
  EXPECT_EQ(rules.Of("tests/old/a.rb"), Owners{"@all"});
  EXPECT_EQ(rules.Of(""), Owners{"@all"});
}

TEST(CodeOwners, TheRootIsFoundInAnAbsolutePath) {
  const CodeOwners rules("CODEOWNERS", "*.cc @cpp\n/src/cart/ @cart\n/*.cc @root\n", Syntax::kGitHub);
  EXPECT_EQ(rules.Of("/var/ci/7/src/cart/a.cc"), Owners{"@cart"});
  EXPECT_EQ(rules.Of("/var/ci/7/src/pay/a.cc"), Owners{"@cpp"});
}

TEST(CodeOwners, ATestsFileComesFromItsReportOrItsId) {
  using history::PathOfTest;
  EXPECT_EQ(PathOfTest("Cart::adds", R"(D:\a\shop\shop\src\a.cc)"), "src/a.cc");
  EXPECT_EQ(PathOfTest("Cart::adds", "/home/runner/work/shop/shop/src/a.cc"), "src/a.cc");
  EXPECT_EQ(PathOfTest("tests/models/bert/test_a.py::T::test_b[x/y.py]", ""), "tests/models/bert/test_a.py");
  EXPECT_EQ(PathOfTest("tests.cart.test_total.TestA.TestB::test_c", ""), "tests/cart/test_total.py");
  EXPECT_EQ(PathOfTest("cart/total.spec.ts::adds up", ""), "cart/total.spec.ts");
  EXPECT_EQ(PathOfTest("github.com/shop/api/v2/cart::TestA/b", ""), "cart/package_test.go");
  EXPECT_EQ(PathOfTest("shop.example/cart::TestA", ""), "/shop.example/cart/package_test.go");
  EXPECT_EQ(PathOfTest("com.shop.test.CartTest$Inner::adds", ""), "src/test/java/com/shop/test/CartTest.java");
  EXPECT_EQ(PathOfTest("my.shop.tests.CartTest::adds", ""), "src/test/java/my/shop/tests/CartTest.java");
  EXPECT_EQ(PathOfTest("shop.tests.CartTest::test_adds", ""), "shop/tests.py");
  EXPECT_EQ(PathOfTest("Shop.Tests.CartTests::Adds", "net8.0/Shop.Tests.dll"), "");
  EXPECT_EQ(PathOfTest("test::adds", ""), "");
  EXPECT_EQ(PathOfTest("the cart adds up", ""), "");
}

TEST(Repository, AGitHubSourceNeedsNoSetting) {
  const auto link_with = [](const std::string& endpoint) {
    const Config config =
        Parse("sources: [{hardware: a, github: {repository: o/r, workflow: w.yml" + endpoint + "}}]", {}).value();
    return config.RepositoryOf(&config.sources.front()).CommitUrl("abc1234");
  };
  EXPECT_EQ(link_with(""), "https://github.com/o/r/commit/abc1234");
  EXPECT_EQ(link_with(", endpoint: 'https://git.example/api/v3'"), "https://git.example/o/r/commit/abc1234");
}

TEST(Repository, OnlyHashesAreLinkedAndNoPasswordIs) {
  EXPECT_EQ(Repository{"https://git.example/a/b/c"}.RangeUrl("abc1234", "def5678"),
            "https://git.example/a/b/c/-/compare/abc1234...def5678");
  EXPECT_EQ(Repository{"https://git.example/a/b/-"}.CommitUrl("abc1234"), "https://git.example/a/b/-/commit/abc1234");
  EXPECT_EQ(Repository{"https://git.example/a/b"}.CommitUrl("../../x"), "");
  EXPECT_EQ(Repository{"https://git.example/a/b"}.RangeUrl("abc1234", "abc12345"), "");
  EXPECT_FALSE(Parse("repository_url: https://me:secret@git.example/a/b", {}));
}

}  // namespace
}  // namespace tcid::config
