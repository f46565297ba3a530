#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/classify.h"
#include "analysis/signature.h"
#include "history/questions/differences.h"
#include "text/strings.h"

namespace tcid::history {
namespace {

struct TestsWithCause {
  CauseOfChange cause;
  std::vector<ChangedTest*> tests;
};

// `side` is the result of a test that belongs to `run`.
void AddCausesOf(Change change, const Timeline& timeline, RunInStream run, TestResult ChangedTest::*side,
                 Differences& differences) {
  std::vector<ChangedTest*> tests;
  for (ChangedTest& test : differences.tests) {
    if (test.change == change) tests.push_back(&test);
  }
  if (tests.empty()) return;
  for (ChangedTest* test : tests) test->message = timeline.texts().Get((test->*side).message);

  analysis::ExceptionMask mask;
  const auto models = timeline.findings->ModelsOf(run.run().findings);
  for (const analysis::ModelFindings& model : *models) mask.AddModel(model.model);
  std::map<std::string_view, std::vector<ChangedTest*>> by_message;
  for (ChangedTest* test : tests) by_message[test->message].push_back(test);

  analysis::Classifier classifier(timeline.config->analysis, timeline.texts());
  std::map<std::string, TestsWithCause> by_masked_exception;
  for (const auto& [message, with_message] : by_message) {
    const std::string_view exception = analysis::FinalException(message);
    const std::string masked = mask.Apply(exception);
    TestsWithCause& group = by_masked_exception[masked];
    if (group.tests.empty()) {
      const std::uint64_t hash = text::Fingerprint(fmt::format("{} {}", Name(change), masked));
      group.cause = {fmt::format("{:016x}", hash), change, classifier.CauseOf((with_message.front()->*side).message),
                     std::string(exception)};
    }
    group.tests.insert(group.tests.end(), with_message.begin(), with_message.end());
  }

  std::vector<TestsWithCause*> groups;
  for (auto& [masked, group] : by_masked_exception) groups.push_back(&group);
  std::ranges::stable_sort(groups, std::greater(), [](const TestsWithCause* it) { return it->tests.size(); });
  for (TestsWithCause* group : groups) {
    std::set<std::string_view> its_models;
    for (ChangedTest* test : group->tests) {
      test->cause = differences.causes.size();
      its_models.insert(test->model);
    }
    group->cause.tests = static_cast<int>(group->tests.size());
    group->cause.models = static_cast<int>(its_models.size());
    differences.causes.push_back(std::move(group->cause));
  }
}

}  // namespace

void AddCauses(const Timeline& timeline, RunInStream from, RunInStream to, Differences& differences) {
  AddCausesOf(Change::kNewlyFailing, timeline, to, &ChangedTest::after, differences);
  AddCausesOf(Change::kFixed, timeline, from, &ChangedTest::before, differences);
}

}  // namespace tcid::history
