#include "results/run_results.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "seeded.h"
#include "store/packing.h"

namespace tcid {
namespace {

auto FieldsOf(const TestResult& it) {
  return std::tuple(it.test, it.suffix, it.message, it.outcome, it.flaky, it.is_module);
}

// The simple model is a map.
TEST(RunResults, GiveBackWhatTheyWereGivenAfterBeingStored) {
  EXPECT_TRUE(HoldsFor(50, [](unsigned seed) {
    std::mt19937 random(seed);
    const auto some_id = [&random](unsigned below) { return static_cast<TextId>(random() % below); };
    std::map<TextId, std::map<TestKey, TestResult>> models;
    RunResults given;
    for (int added = 0; added < 5; ++added) {
      const TextId model{1 + static_cast<std::uint32_t>(random() % 50)};
      if (models.contains(model)) continue;
      std::map<TestKey, TestResult>& tests = models[model];
      for (auto count = random() % 3 * 30; count > 0; --count) {
        const TestKey test{some_id(40), some_id(2), static_cast<GpuMode>(random() % 2)};
        const auto outcome = static_cast<Outcome>(random() % 4);
        tests[test] = {.test = test,
                       .suffix = test.cell,
                       .message = IsFailing(outcome) ? some_id(9) : TextId::kEmpty,
                       .outcome = outcome,
                       .flaky = random() % 5 == 0,
                       .is_module = random() % 9 == 0};
      }
      std::vector<TestResult> results;
      results.reserve(tests.size());
      for (const auto& [test, result] : tests) results.push_back(result);
      given.AddModel(model, {Outcome::kNotFailed, Outcome::kNotFailed}, results, {{{model}, {some_id(9), model}}});
    }

    const auto read = store::Unpack<RunResults>(store::Pack(given));
    for (const auto& [model, tests] : models) {
      const RunResults::Model& in_run = read.FindModel(model);
      std::size_t visited = 0;
      read.ForEach(in_run, [&, &tests = tests](const TestResult& it) {
        visited += FieldsOf(it) == FieldsOf(tests.at(it.test)) ? 1 : 0;
      });
      RC_ASSERT(visited == tests.size());
      const TestKey some_test{some_id(40), some_id(2)};
      RC_ASSERT(read.Find(in_run, some_test).outcome ==
                (tests.contains(some_test) ? tests.at(some_test).outcome : Outcome::kNotFailed));
      RC_ASSERT(read.KeyBefore(in_run, {model}).cell == model);
    }
    RC_ASSERT(read.Find(read.FindModel(TextId{99}), {}).outcome == Outcome::kNotRun);
  }));
}

}  // namespace
}  // namespace tcid
