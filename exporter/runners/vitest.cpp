// Vitest. A test's classname is its file, and its name is its titles joined by " > ".

#include <fmt/format.h>

#include <algorithm>

#include "runners/runner.h"
#include "text/pattern.h"

namespace tcid::runners {
namespace {

// Up to Vitest 4, a pattern sees the titles joined by spaces.
std::string VitestPattern(const ReportedTest& test) {
  static const text::Pattern kSeparator(" > ");
  std::string titles = Escaped(test.name);
  kSeparator.ReplaceAll(titles, " (?:> )?");
  return "^" + titles + "$";
}

}  // namespace

Launch SelectInVitest(Words command, const Selection& selection) {
  RemoveOptions({"--outputFile", "--outputFile.junit", "--reporter", "--bail", "--shard"}, command);
  if (selection.company == Company::kAlone) {
    RemoveOptions({"-t", "--testNamePattern"}, command);
    Words patterns;
    std::ranges::transform(selection.tests, std::back_inserter(patterns), VitestPattern);
    command.push_back(fmt::format("--testNamePattern={}", fmt::join(patterns, "|")));
  }
  command.insert(command.end(), {"--reporter=default", "--reporter=junit",
                                 "--outputFile.junit=" + selection.report.string(), selection.tests.front().classname});
  return {.words = std::move(command)};
}

}  // namespace tcid::runners
