#include "runners/confirmation.h"

#include <algorithm>
#include <map>

#include "analysis/classify.h"
#include "analysis/signature.h"
#include "logging/log.h"
#include "text/strings.h"

namespace tcid::runners {
namespace {

// Reorders the failures so that each `key` has its first before any has its second.
template <typename Key>
void TakeTurns(std::vector<Failure*>& failures, const Key& key) {
  std::map<std::string, int> taken;
  std::map<const Failure*, int> turns;
  for (const Failure* failure : failures) turns[failure] = taken[key(*failure)]++;
  std::ranges::stable_sort(failures, {}, [&turns](const Failure* it) { return turns.at(it); });
}

std::vector<Failure*> NotLeftOut(std::span<Failure> failures) {
  std::vector<Failure*> chosen;
  for (Failure& failure : failures) {
    if (failure.left_out.empty()) chosen.push_back(&failure);
  }
  return chosen;
}

}  // namespace

void KeepSample(std::size_t most, std::span<Failure> failures) {
  std::vector<Failure*> chosen = NotLeftOut(failures);
  if (chosen.size() <= most) return;
  const auto cause_of = [mask = analysis::ExceptionMask()](const Failure& it) {
    return mask.Apply(analysis::FinalException(it.file->report.Text(it.record->message)));
  };
  TakeTurns(chosen, [&](const Failure& it) { return cause_of(it) + "\n" + it.test.classname; });
  TakeTurns(chosen, cause_of);
  for (Failure* failure : std::span(chosen).subspan(most)) failure->left_out = "it is not in the sample (--max-tests)";
}

Result<void> RunAgain(const TestCommand& command, int times, Children& children, std::span<Failure> failures) {
  std::vector<Failure*> failing = NotLeftOut(failures);
  for (int rerun = 1; rerun <= times && !failing.empty() && !children.MustStop(); ++rerun) {
    logging::Info("re-run {} of {}: {}", rerun, times, text::Plural(std::ssize(failing), "test"));
    std::vector<ReportedTest> tests;
    for (const Failure* failure : failing) tests.push_back(failure->test);
    Result<std::vector<Rerun>> results = command.Run(tests, Company::kAlone, children);
    if (!results) return Fail(results.error());
    std::vector<Failure*> still_failing;
    for (std::size_t index = 0; index < failing.size(); ++index) {
      Rerun& result = (*results)[index];
      if (IsFailing(result.status)) still_failing.push_back(failing[index]);
      if (result.status != Status::kSkipped) failing[index]->reruns.push_back(std::move(result));
    }
    failing = std::move(still_failing);
  }
  return {};
}

}  // namespace tcid::runners
