// `go test`, or gotestsum. A test's classname is its package.

#include <fmt/format.h>

#include <algorithm>

#include "runners/runner.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::runners {
namespace {

// Go matches each level of a name by itself: ^TestA$/^a\+b$. A parent is left out, since it would run all its subtests.
std::string GoPattern(std::span<const ReportedTest> tests) {
  Words patterns;
  for (const ReportedTest& test : tests) {
    const auto is_subtest = [&test](const ReportedTest& it) { return it.name.starts_with(test.name + "/"); };
    if (std::ranges::any_of(tests, is_subtest)) continue;
    Words levels;
    for (const std::string_view level : text::Split(test.name, '/')) levels.push_back("^" + Escaped(level) + "$");
    patterns.push_back(fmt::format("{}", fmt::join(levels, "/")));
  }
  return fmt::format("{}", fmt::join(patterns, "|"));
}

// The arguments of `go test` without their packages, which are the words that are neither a flag nor its value.
Words WithoutGoPackages(std::span<const std::string> arguments) {
  static const text::Pattern kWithoutValue(
      "--?(?:.*=.*|[anvx]|race|[am]san|cover|work|json|short|failfast|fullpath|benchmem|trimpath|linkshared|"
      "modcacherw|buildvcs)");
  Words kept;
  bool is_value = false;
  for (const std::string& word : arguments) {
    if (is_value || word.starts_with('-') || std::ranges::count(kept, "-args") > 0) kept.push_back(word);
    is_value = word.starts_with('-') && !kWithoutValue.MatchesWhole(word);
  }
  return kept;
}

}  // namespace

Launch SelectInGo(Words command, const Selection& selection) {
  RemoveOptions({"-run", "--run", "-count", "--count", "--junitfile", "--jsonfile", "--packages"}, command);
  RemoveFlags({"-json", "--json", "-failfast", "--failfast", "--rerun-fails"}, command);
  const bool is_gotestsum = std::ranges::any_of(command, [](auto& it) { return text::Contains(it, "gotestsum"); });
  const auto last_own = std::ranges::find(command, is_gotestsum ? "--" : "test");
  const Words flags = last_own == command.end() ? Words() : WithoutGoPackages({last_own + 1, command.end()});

  Launch launch{.words = {command.begin(), last_own}};
  if (is_gotestsum) {
    launch.words.insert(launch.words.end(), {"--junitfile=" + selection.report.string(), "--"});
  } else {
    if (last_own != command.end()) launch.words.emplace_back("test");
    launch.words.emplace_back("-json");
    launch.output = selection.report;
  }
  launch.words.insert(launch.words.end(), {selection.tests.front().classname, "-count=1"});
  if (selection.company == Company::kAlone) launch.words.push_back("-run=" + GoPattern(selection.tests));
  launch.words.insert(launch.words.end(), flags.begin(), flags.end());
  return launch;
}

// An error is a test that never ended, or a package that failed by itself. gotestsum gives the latter no classname.
bool IsGoCrash(const Report& report, const Record& failure) {
  static const text::Pattern kPanic("(?m)^(?:panic|fatal error): ");
  return failure.status == Status::kError || failure.classname_size == 0 ||
         kPanic.IsFoundIn(report.Text(failure.message));
}

}  // namespace tcid::runners
