#include "analysis/causes.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/classify.h"
#include "text/strings.h"

namespace tcid::analysis {

Signature SignatureOfRun(std::string_view kind, std::string_view hardware, std::string_view suite, const RunMark& run) {
  return text::Fingerprint(
      fmt::format("{}\n{}\n{}\n{}\n{}", kind, hardware, suite, run.id, run.time.time_since_epoch().count()));
}

void NameCause(const Run& run, const std::vector<FailingTest>& failing, const ExceptionMask& mask,
               TestsHistory& history, TrackedBreak& tracked) {
  constexpr std::size_t kLongestException = 400;
  if (tracked.is_regression) return;
  if (tracked.signature == 0) tracked.signature = SignatureOfRun("break", run.hardware, run.suite, tracked.first_bad);

  std::map<std::string_view, int> tests_by_exception;
  for (const FailingTest& test : failing) {
    if (test.known_issue || history.Of(test).break_run != tracked.run) continue;
    tracked.mode = test.mode;
    if (const std::string_view exception = FinalException(test.message); !exception.empty()) {
      ++tests_by_exception[exception];
    }
  }
  std::map<std::string, int> tests_by_cause;
  int most = 0;
  for (const auto& [whole, tests] : tests_by_exception) {
    std::string exception = text::Abridge(whole, kLongestException);
    const std::string cause = mask.Apply(exception);
    const int count = tests_by_cause[cause] += tests;
    if (count <= most) continue;
    most = count;
    tracked.signature = text::Fingerprint(cause);
    tracked.exception = std::move(exception);
  }
}

std::optional<Signature> LargestRecentCause(const std::vector<const TrackedBreak*>& breaks) {
  std::map<std::pair<int, Signature>, int> tests;
  for (const TrackedBreak* tracked : breaks) tests[{tracked->run, tracked->signature}] += tracked->size();
  const auto largest =
      std::ranges::max_element(tests, {}, [](const auto& it) { return std::pair(it.first.first, it.second); });
  return largest == tests.end() ? std::nullopt : std::optional(largest->first.second);
}

void CauseList::AddReported(Signature signature, Time start) { AddTo(reported_, signature, start); }
void CauseList::AddUnconfirmed(Signature signature, Time start) { AddTo(unconfirmed_, signature, start); }

void CauseList::AddTo(CauseStarts& starts, Signature signature, Time start) const {
  if (const auto before = before_.find(signature); before != before_.end()) start = before->second;
  Time& earliest = starts.try_emplace(signature, start).first->second;
  earliest = std::min(earliest, start);
}

CauseStarts CauseList::all() const {
  CauseStarts starts = reported_;
  starts.insert(unconfirmed_.begin(), unconfirmed_.end());
  return starts;
}

}  // namespace tcid::analysis
