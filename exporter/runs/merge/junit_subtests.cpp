#include <algorithm>
#include <map>

#include "runs/merge/junit_run.h"
#include "text/strings.h"

namespace tcid::runs {
namespace {

struct NamedFailure {
  std::uint32_t suite = 0;
  std::string classname;
  std::string name;

  auto operator<=>(const NamedFailure&) const = default;
};

// A test is followed by those whose names start with its own.
using FailuresByName = std::map<NamedFailure, const JunitTest*>;

// The first failure in the same suite and class whose name starts with `prefix` and is longer.
const JunitTest* FailureBelow(const NamedFailure& parent, const std::string& prefix, const FailuresByName& failures) {
  const auto next = failures.upper_bound({parent.suite, parent.classname, prefix});
  if (next == failures.end() || next->first.suite != parent.suite) return nullptr;
  // A failure of the suite itself has no names, and is the parent of all its tests.
  const bool same_class = next->first.classname == parent.classname || (parent.classname.empty() && prefix.empty());
  return same_class && next->first.name.starts_with(prefix) ? next->second : nullptr;
}

// Go calls a subtest "TestParent/child". A parent that reported something itself has a line such as "a_test.go:12: ".
bool IsGoParent(const NamedFailure& test, const std::string& message, const FailuresByName& failures,
                text::Texts& texts) {
  static const text::Pattern kTestName(R"((Test|Fuzz|Benchmark)\S*)");
  static const text::Pattern kReportedLine(R"(\S+\.go:\d+: )");
  const JunitTest* child = FailureBelow(test, test.name + "/", failures);
  if (child == nullptr || !kTestName.MatchesWhole(test.name)) return false;
  const auto reported = kReportedLine.Find(message);
  return !reported || text::Contains(texts.Get(child->record->message), (*reported)[0]);
}

// Node and pytest say so in the parent's message.
bool BlamesSubtests(const NamedFailure& test, const std::string& message, const FailuresByName& failures) {
  static const text::Pattern kBlame(R"(^[^\n]*\b\d+ (subtests? failed|failed subtests?))");
  return FailureBelow(test, test.name.empty() ? "" : test.name + " ", failures) != nullptr && kBlame.IsFoundIn(message);
}

// A quick look, which spares most files the sorting of their failures.
bool MayHaveParents(const JunitFile& file, text::Texts& texts) {
  TextId last_message{};
  return std::ranges::any_of(file.tests, [&](const JunitTest& test) {
    if (!IsFailing(test.status())) return false;
    const bool is_new_message = std::exchange(last_message, test.record->message) != test.record->message;
    return test.name.is_go_test || (is_new_message && text::Contains(texts.Get(last_message), "subtest"));
  });
}

}  // namespace

std::set<const JunitTest*> ParentsOfFailures(const JunitFile& file, const JunitRun& run) {
  if (!MayHaveParents(file, run.texts)) return {};
  std::vector<std::pair<NamedFailure, const JunitTest*>> all;
  for (const JunitTest& test : file.tests) {
    if (test.dropped || !IsFailing(test.status())) continue;
    all.emplace_back(NamedFailure{test.record->group, run.ClassnameOf(test), run.NameOf(test)}, &test);
  }
  const FailuresByName failures(all.begin(), all.end());
  std::set<const JunitTest*> parents;
  for (const auto& [named, test] : all) {
    const std::string message = run.texts.Get(test->record->message);
    if (IsGoParent(named, message, failures, run.texts) || BlamesSubtests(named, message, failures))
      parents.insert(test);
  }
  return parents;
}

}  // namespace tcid::runs
