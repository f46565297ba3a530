#include "store/source_identity.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "config/load.h"

namespace tcid::store {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// The sources of a store, as one configuration after another leaves them.
class SourceIdentity : public testing::Test {
 protected:
  // Returns the key of each source.
  std::vector<std::string> Configure(const std::string& list) {
    std::vector<config::Source> sources = config::Parse("sources: [" + list + "]", {}).value().sources;
    IdentifySources(sources, known_);
    warnings = DescribeHiddenHistories(sources, known_);

    std::vector<std::string> keys;
    for (KnownSource& each : known_) each.configured = false;
    for (const config::Source& source : sources) {
      std::erase_if(known_, [&](const KnownSource& it) { return it.settings.stored_as == source.stored_as; });
      known_.push_back({.settings = source, .configured = true, .location = LocationOf(source), .has_results = true});
      keys.push_back(source.stored_as);
    }
    return keys;
  }

  void ConfigureUnderSchema1(const std::string& list) {
    Configure(list);
    for (KnownSource& each : known_) each.location.clear();
  }

  std::vector<std::string> warnings;

 private:
  std::vector<KnownSource> known_;
};

TEST_F(SourceIdentity, FollowsThePathWhenUnnamedSourcesAreReorderedAddedOrRemoved) {
  EXPECT_THAT(Configure("{hardware: amd, path: /a}, {hardware: amd, path: /b}"), ElementsAre("amd", "/b"));
  EXPECT_THAT(Configure("{hardware: amd, path: /b}, {hardware: amd, path: /a}"), ElementsAre("/b", "amd"));
  EXPECT_THAT(Configure("{hardware: amd, path: /c}, {hardware: amd, path: /a/}, {hardware: amd, path: /x/../b}"),
              ElementsAre("amd #2", "amd", "/b"));
  EXPECT_THAT(warnings, IsEmpty());

  EXPECT_THAT(Configure("{hardware: amd, path: /b}, {hardware: amd, path: /a}"), ElementsAre("/b", "amd"));
  EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("hardware amd that reads from /c"), Not(HasSubstr("the name")))));
}

TEST_F(SourceIdentity, FollowsThePathWhenNamesChangeOrAreExchanged) {
  Configure("{hardware: amd, path: /a}, {hardware: amd, path: /b, name: y}");
  EXPECT_THAT(Configure("{hardware: amd, path: /a, name: x}, {hardware: amd, path: /b, name: y}"),
              ElementsAre("amd", "y"));
  EXPECT_THAT(Configure("{hardware: amd, path: /a, name: y}, {hardware: amd, path: /b, name: x, suites: [models]}"),
              ElementsAre("amd", "y"));
}

TEST_F(SourceIdentity, FollowsTheNameWhenThePathMoves) {
  Configure("{hardware: amd, path: /a}, {hardware: cpu, path: /b, name: x}");
  EXPECT_THAT(Configure("{hardware: amd, path: /b}, {hardware: cpu, path: /a, name: x}"), ElementsAre("amd", "x"));
  // Also if a new source takes the old path.
  EXPECT_THAT(Configure("{hardware: cpu, path: /a, name: new}, {hardware: cpu, path: /c, name: x}"),
              ElementsAre("new", "x"));
}

TEST_F(SourceIdentity, TellsApartSourcesThatShareAPath) {
  const std::string models = "{hardware: amd, path: /a, suites: [models]}";
  const std::string examples = "{hardware: amd, path: /a, suites: [examples]}";
  Configure(models + "," + examples);
  EXPECT_THAT(Configure(examples + "," + models), ElementsAre("/a", "amd"));
}

TEST_F(SourceIdentity, KeepsApartHardwaresThatUseOnePathInTurn) {
  Configure("{hardware: amd, path: /a}");
  EXPECT_THAT(Configure("{hardware: cpu, path: /a}"), ElementsAre("cpu"));
  EXPECT_THAT(Configure("{hardware: amd, path: /a}"), ElementsAre("amd"));
}

TEST_F(SourceIdentity, TellsDatasetsApartByTheirServerAndKeepsNoPassword) {
  const std::string first = "{hardware: amd, hub: {dataset: o/d, endpoint: 'http://u:secret@one.example'}}";
  const std::string second = "{hardware: amd, hub: {dataset: o/d, endpoint: 'http://two.example'}}";
  Configure(first + "," + second);
  EXPECT_THAT(Configure(second + "," + first), ElementsAre("o/d", "amd"));
  Configure(second);
  EXPECT_THAT(warnings, ElementsAre(testing::EndsWith(R"(from one.example/o/d@main, or if it has moved, )"
                                                      R"(give its source the name "o/d")")));
}

TEST_F(SourceIdentity, IsLostIfNameAndPathChangeAtOnceAndTheWarningsAdviceWorks) {
  Configure("{hardware: amd, path: /a}");
  EXPECT_THAT(Configure("{hardware: amd, path: /b, name: y}"), ElementsAre("y"));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr(R"(the name "amd")")));

  EXPECT_THAT(Configure("{hardware: amd, path: /b, name: amd}"), ElementsAre("amd"));
  EXPECT_THAT(Configure("{hardware: amd, path: /b, name: z}"), ElementsAre("amd"));
}

TEST_F(SourceIdentity, SurvivesASwapAndARenameInTheFirstStartAfterSchema1) {
  ConfigureUnderSchema1("{hardware: amd, path: /a}, {hardware: amd, path: /b}, {hardware: cpu, path: /c}");
  EXPECT_THAT(Configure("{hardware: amd, path: /b}, {hardware: amd, path: /a}, {hardware: cpu, path: /c, name: x}"),
              ElementsAre("/b", "amd", "cpu"));
}

TEST_F(SourceIdentity, IsNotGuessedIfTwoSourcesOfSchema1AreRenamedAtOnce) {
  ConfigureUnderSchema1("{hardware: amd, path: /a, name: a}, {hardware: amd, path: /b, name: b}");
  EXPECT_THAT(Configure("{hardware: amd, path: /a, name: x}, {hardware: amd, path: /b, name: y}"),
              ElementsAre("x", "y"));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr(R"(the name "a")"), HasSubstr(R"(the name "b")")));

  EXPECT_THAT(Configure("{hardware: amd, path: /a, name: a}, {hardware: amd, path: /b, name: b}"),
              ElementsAre("a", "b"));
}

}  // namespace
}  // namespace tcid::store
