#include "gate/test_matcher.h"

#include <algorithm>
#include <unordered_set>

#include "analysis/renamed_tests.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::gate {
namespace {

std::vector<MatchedTest> TestsThatRan(const ModelResult& job, text::Texts& texts) {
  std::vector<MatchedTest> tests;
  for (const TestResult& result : job.results) {
    if (result.outcome == Outcome::kSkipped) continue;
    if (!tests.empty() && tests.back().result.test.IsSameInAnyMode(result.test)) {
      tests.back().result.Merge(result);
    } else {
      tests.push_back({texts.Get(result.shown()), result});
    }
  }
  return tests;
}

void Match(const std::vector<MatchedTest*>& tests, const std::vector<const BaselineModel*>& models, TestIdForm ids) {
  std::unordered_set<const BaselineTest*> taken;
  std::vector<MatchedTest*> came;
  std::vector<std::string> came_ids;
  for (MatchedTest* test : tests) {
    for (const BaselineModel* model : models) {
      const auto same = model->tests.find(test->id);
      if (same == model->tests.end()) continue;
      test->matches.push_back({&same->first, &same->second});
      taken.insert(&same->second);
    }
    if (!test->matches.empty()) continue;
    came.push_back(test);
    came_ids.push_back(test->id);
  }
  if (came.empty()) return;

  std::vector<MatchedTest::InBaseline> gone;
  std::vector<std::string> gone_ids;
  for (const BaselineModel* model : models) {
    for (const BaselineModel::Test* test : model->InReportOrder()) {
      if (taken.contains(&test->second)) continue;
      gone.push_back({&test->first, &test->second});
      gone_ids.push_back(test->first);
    }
  }
  const auto matches = analysis::MatchRenamedTests(gone_ids, came_ids, ids);
  for (std::size_t index = 0; index < came.size(); ++index) {
    for (const std::size_t match : matches[index]) came[index]->matches.push_back(gone[match]);
  }
}

}  // namespace

std::vector<std::vector<MatchedTest>> MatchTests(const Run& run, text::Texts& texts, const Baseline& baseline) {
  std::vector<std::vector<MatchedTest>> by_model;
  by_model.reserve(run.models.size());
  std::vector<MatchedTest*> of_new_models;
  for (const ModelResult& job : run.models) {
    std::vector<MatchedTest*> tests;
    for (MatchedTest& test : by_model.emplace_back(TestsThatRan(job, texts))) tests.push_back(&test);
    if (const auto known = baseline.models.find(job.name); known != baseline.models.end()) {
      Match(tests, {&known->second}, run.ids);
    } else {
      of_new_models.insert(of_new_models.end(), tests.begin(), tests.end());
    }
  }
  std::vector<const BaselineModel*> gone_models;
  for (const auto& [name, model] : baseline.models) {
    if (!std::ranges::binary_search(run.models, name, {}, &ModelResult::name)) gone_models.push_back(&model);
  }
  Match(of_new_models, gone_models, run.ids);
  return by_model;
}

void KeepCellsOf(std::string_view job, std::vector<MatchedTest>& tests) {
  static const text::Pattern kWord(R"([\pL\d]+)");
  const std::string name = text::Lowercase(job);
  const std::vector<std::string_view> words = kWord.FindAll(name);
  const auto is_of_job = [&words](const MatchedTest::InBaseline& it) {
    const std::size_t bracket = it.id->rfind(" [");
    if (bracket == std::string::npos) return false;
    const std::string cell = text::Lowercase(std::string_view(*it.id).substr(bracket));
    return std::ranges::all_of(kWord.FindAll(cell),
                               [&](std::string_view word) { return std::ranges::count(words, word) > 0; });
  };
  for (MatchedTest& test : tests) {
    if (test.matches.size() > 1 && std::ranges::any_of(test.matches, is_of_job))
      std::erase_if(test.matches, std::not_fn(is_of_job));
  }
}

}  // namespace tcid::gate
