#include "analysis/findings.h"

#include "results/sorted.h"

namespace tcid::analysis {

std::string_view Name(State state) {
  constexpr std::array kNames{"new", "persistent", "intermittent"};
  return kNames.at(static_cast<std::size_t>(state));
}

std::string_view Name(Incomplete reason) {
  constexpr std::array kNames{"",      "crashed",     "missing",       "empty",      "malformed",
                              "short", "behind_peer", "missing_shard", "unread_file"};
  return kNames.at(static_cast<std::size_t>(reason));
}

std::string_view Name(Scope scope) { return scope == Scope::kImportant ? "important" : "all"; }

std::string_view Name(Resolution resolution) {
  constexpr std::array kNames{"passed", "unknown", "not_run"};
  return kNames.at(static_cast<std::size_t>(resolution));
}

std::string_view Name(Ending ending) {
  constexpr std::array kNames{"fixed", "skipped", "removed", "known"};
  return kNames.at(static_cast<std::size_t>(ending));
}

int CountRegressedTests(const std::vector<Break>& breaks) {
  int unnamed = 0;
  std::vector<std::string_view> tests;  // A test may be in two breaks.
  for (const Break& broken : breaks) {
    if (!broken.has_alert) continue;
    unnamed += broken.unnamed_errors;
    tests.insert(tests.end(), broken.tests.begin(), broken.tests.end());
  }
  SortUnique(tests);
  return unnamed + static_cast<int>(tests.size());
}

bool BeganToFailIn(const Break& broken, const FailingTest& test) {
  return std::ranges::binary_search(broken.tests, test.test) && test.last_good && broken.last_good &&
         broken.last_good->time <= test.last_good->time;
}

std::vector<const FailingTest*> EachTestOnce(const std::vector<FailingTest>& failing) {
  std::vector<const FailingTest*> tests;
  for (const FailingTest& test : failing) {
    if (tests.empty() || tests.back()->test != test.test) tests.push_back(&test);
    if (test.first_bad->time > tests.back()->first_bad->time) tests.back() = &test;
  }
  return tests;
}

std::int64_t ModelFindings::SkipsWithoutReason() const {
  if (!skips) return 0;
  std::int64_t rest = counts.Of(Status::kSkipped);
  for (const int count : *skips) rest -= count;
  return rest > 0 ? rest : 0;
}

void NameFailingTests(std::vector<ModelTests>& models, text::Texts& texts) {
  const auto order = [](const FailingTest& test) { return std::tie(test.test, test.mode); };
  for (ModelTests& model : models) {
    for (FailingTest& test : model.failing) {
      test.test = texts.Get(test.id);
      test.message.texts = &texts;
    }
    if (!std::ranges::is_sorted(model.failing, {}, order)) std::ranges::sort(model.failing, {}, order);
  }
}

}  // namespace tcid::analysis
