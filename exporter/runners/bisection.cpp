#include "runners/bisection.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/classify.h"
#include "analysis/signature.h"
#include "logging/log.h"
#include "text/strings.h"

namespace tcid::runners {
namespace {

enum class Answer { kPasses, kFails, kPassesAndFails, kCannotTell };

std::string Short(const std::string& commit) { return commit.substr(0, 12); }

BisectionResult NoCulprit(std::string words) { return {Verdict{Verdict::Kind::kNoCulprit}, std::move(words)}; }

BisectionResult Flaky(const std::string& what, const std::string& commit) {
  return {Verdict{Verdict::Kind::kFlaky}, fmt::format("flaky: it {} on {}", what, Short(commit))};
}

class Bisector {
 public:
  Bisector(const Bisection& bisection, const TestCommand& command, Checkout& checkout, Children& children)
      : bisection_(bisection), command_(command), checkout_(checkout), children_(children) {}

  Result<BisectionResult> Run() && {
    BisectionResult result = CompareEnds();
    if (error_) return Fail(*error_);
    if (has_stopped_) return NoCulprit("no culprit: the time limit was reached");
    return result;
  }

 private:
  BisectionResult CompareEnds() {
    const std::string& bad = bisection_.bad;
    const std::string& good = bisection_.good;
    const Clock::time_point start = Clock::now();
    const Answer at_bad = Try(bad, bisection_.times);
    if (at_bad == Answer::kCannotTell)
      return {.words = fmt::format("not bisected: the command does not run it on {}", Short(bad))};
    if (at_bad != Answer::kFails) return Flaky("now passes", bad);
    const Answer at_good = Try(good, bisection_.times);
    if (at_good == Answer::kFails) {
      return {Verdict{Verdict::Kind::kMachine},
              fmt::format("the machine has changed: it now fails on the last good commit, {}, too", Short(good))};
    }
    if (at_good == Answer::kCannotTell)
      return NoCulprit(fmt::format("no culprit: it cannot be tested on the last good commit, {}", Short(good)));
    if (at_good == Answer::kPassesAndFails || good == bad) return Flaky("passes and fails", good);
    // A commit on which the test hangs must not take all the time that is left.
    longest_ = std::chrono::minutes(1) + 2 * std::chrono::ceil<Duration>(Clock::now() - start);
    return Search(bad, good);
  }

  // The test fails on `bad`. It searches along first parents, and then within the branch that the culprit merged.
  BisectionResult Search(const std::string& bad, const std::string& excluded) {
    const Words suspects = Narrow(checkout_.FirstParents(bad, excluded));
    if (suspects.size() != 1) {
      return NoCulprit(suspects.empty()
                           ? "no culprit: git lists no commit in the range"
                           : fmt::format("no culprit: it is one of the {} commits from {} to {}, and the "
                                         "test cannot be run on those before the last",
                                         suspects.size(), Short(suspects.back()), Short(suspects.front())));
    }
    const std::string& culprit = suspects.front();
    const Words parents = checkout_.Parents(culprit);
    for (std::size_t merged = 1; merged < parents.size(); ++merged) {
      if (Try(parents[merged], 1) != Answer::kFails) continue;
      BisectionResult within = Search(parents[merged], parents.front());
      if (within.verdict.value_or(Verdict()).kind == Verdict::Kind::kCulprit) return within;
    }
    return Verify(culprit, parents);
  }

  // Of commits, newest first, of which the first fails: the oldest that fails, and those before it that cannot be
  // tested.
  Words Narrow(Words suspects) {
    Words untried(suspects.begin() + (suspects.empty() ? 0 : 1), suspects.end());
    while (!untried.empty() && !has_stopped_ && !error_) {
      const auto middle = untried.begin() + std::ssize(untried) / 2;
      const auto suspect = std::ranges::find(suspects, *middle);
      const Answer answer = Try(*middle, 1);
      if (answer == Answer::kPasses) suspects.erase(suspect, suspects.end());
      if (answer == Answer::kFails) suspects.erase(suspects.begin(), suspect);
      untried.erase(answer == Answer::kFails ? untried.begin() : middle,
                    answer == Answer::kPasses ? untried.end() : middle + 1);
    }
    return suspects;
  }

  // One result by chance sends a search the wrong way, and a burst of flakes may have ended since it began.
  BisectionResult Verify(const std::string& culprit, const Words& parents) {
    const Answer before = parents.empty() ? Answer::kCannotTell : Try(parents.front(), 1);
    if (before != Answer::kPasses)
      return NoCulprit(fmt::format("no culprit: it did not pass on the commit before {}", Short(culprit)));
    const Answer again = Try(culprit, bisection_.times);
    if (again == Answer::kCannotTell) return NoCulprit("no culprit: it could not be run again on " + Short(culprit));
    if (again != Answer::kFails) return Flaky("passes and fails", culprit);
    return {Verdict{Verdict::Kind::kCulprit, culprit},
            fmt::format("culprit {}: {}", culprit, checkout_.Subject(culprit))};
  }

  Answer Try(const std::string& commit, int times) {
    constexpr std::array kWords{"passes", "fails", "passes and fails", "cannot be tested"};
    Answer answer = Prepare(commit) ? RunOnce() : Answer::kCannotTell;
    for (int run = 1; run < times && (answer == Answer::kPasses || answer == Answer::kFails); ++run) {
      const Answer next = RunOnce();
      if (next == Answer::kCannotTell && answer == Answer::kPasses) continue;
      if (next != answer) answer = next == Answer::kCannotTell ? next : Answer::kPassesAndFails;
    }
    has_stopped_ |= answer == Answer::kCannotTell && children_.MustStop();
    if (!has_stopped_ && !error_) logging::Info("{}: {}", Short(commit), kWords.at(static_cast<std::size_t>(answer)));
    return answer;
  }

  bool Prepare(const std::string& commit) {
    if (error_ || children_.MustStop()) return false;
    const Result<void> switched = checkout_.Switch(commit);
    if (!switched) logging::Warn("{}", switched.error().message);
    return switched && (bisection_.build.empty() ||
                        children_.Run({{"sh", "-c", bisection_.build}}) == Children::Ending::kSucceeded);
  }

  // Another kind of failure than on the bad commit says nothing. It is a flake, or a break that was mended since.
  Answer RunOnce() {
    for (int run = 0; run < bisection_.times; ++run) {
      const auto results = command_.Run({&bisection_.test, 1}, bisection_.company, children_, longest_);
      if (!results) error_ = results.error();
      const Rerun result = results ? results->front() : Rerun();
      if (!IsFailing(result.status)) return result.status == Status::kPassed ? Answer::kPasses : Answer::kCannotTell;
      const FailureKind kind(result.status, analysis::ExceptionType(analysis::FinalException(result.message)));
      if (!failure_) failure_ = kind;
      if (kind == failure_) return Answer::kFails;
    }
    return Answer::kCannotTell;
  }

  using FailureKind = std::pair<Status, std::string>;

  const Bisection& bisection_;
  const TestCommand& command_;
  Checkout& checkout_;
  Children& children_;
  std::optional<FailureKind> failure_;  // The first, which is on the bad commit.
  Duration longest_ = 365 * kDay;       // For one run of the test.
  std::optional<Error> error_;
  bool has_stopped_ = false;
};

}  // namespace

Result<BisectionResult> Bisect(const Bisection& bisection, const TestCommand& command, Checkout& checkout,
                               Children& children) {
  return Bisector(bisection, command, checkout, children).Run();
}

}  // namespace tcid::runners
