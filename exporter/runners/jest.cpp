// Jest with jest-junit. By default its report names no file, so Jest loads them all and skips the other tests.

#include <fmt/format.h>

#include <algorithm>

#include "runners/runner.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::runners {
namespace {

// jest-junit then gives both all the titles, joined by spaces. Other templates mostly end in the test's own title.
bool HasDefaultJestNames(const ReportedTest& test) { return test.classname == test.name; }

std::string JestPattern(const ReportedTest& test) {
  static const text::Pattern kSeparator(" [>›] ");
  std::string titles = Escaped(text::Trim(test.name));
  kSeparator.ReplaceAll(titles, " (?:[>›] )?");
  return fmt::format(R"({}\s*{}\s*$)", HasDefaultJestNames(test) ? "^" : "", titles);
}

}  // namespace

Launch SelectInJest(Words command, const Selection& selection) {
  const ReportedTest& first = selection.tests.front();
  RemoveFlags({"--bail", "-b"}, command);
  // This flag takes the place of the configuration's reporters, and so would lose the templates that are set there.
  const auto names_reporter = [](const std::string& word) { return word.starts_with("--reporters"); };
  if (HasDefaultJestNames(first) && std::ranges::none_of(command, names_reporter))
    command.insert(command.end(), {"--reporters=default", "--reporters=jest-junit"});
  if (selection.company == Company::kAlone) {
    RemoveOptions({"-t", "--testNamePattern", "--shard"}, command);
    Words patterns;
    std::ranges::transform(selection.tests, std::back_inserter(patterns), JestPattern);
    command.push_back(fmt::format("--testNamePattern={}", fmt::join(patterns, "|")));
    if (!first.file.empty()) command.push_back(Escaped(first.file) + "$");
  }
  return {.words = std::move(command), .variables = {{"JEST_JUNIT_OUTPUT_FILE", selection.report.string()}}};
}

}  // namespace tcid::runners
