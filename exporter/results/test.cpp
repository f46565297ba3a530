#include "results/test.h"

#include <array>

namespace tcid {

std::string_view Name(Outcome outcome) {
  constexpr std::array kNames{"passed", "skipped", "failed", "error", "not_failed", "not_run", "no_result"};
  return kNames.at(static_cast<std::size_t>(outcome));
}

void TestResult::Merge(const TestResult& other) {
  constexpr std::array kLeastTellingFirst{Outcome::kNoResult, Outcome::kNotRun, Outcome::kNotFailed, Outcome::kSkipped,
                                          Outcome::kPassed,   Outcome::kFailed, Outcome::kError};
  const auto weight = [&](Outcome it) { return std::ranges::find(kLeastTellingFirst, it); };
  const bool any_flaky = flaky || other.flaky;
  const Milliseconds longest = std::max(time, other.time);
  if (weight(other.outcome) > weight(outcome)) *this = other;
  flaky = any_flaky;
  time = longest;
}

}  // namespace tcid
