#include "analysis/rate_jump.h"

#include <algorithm>
#include <iterator>

#include "analysis/baseline.h"

namespace tcid::analysis {
namespace {

// Over the models that both runs have.
std::optional<RateComparison> ComparePair(const RateTerms& now, const RateTerms& then) {
  RateTerm new_sum;
  RateTerm old_sum;
  auto old = then.begin();
  for (const RateTerm& term : now) {
    while (old != then.end() && old->model < term.model) ++old;
    if (old == then.end() || old->model != term.model) continue;
    new_sum.failing += term.failing;
    new_sum.ran += term.ran;
    old_sum.failing += old->failing;
    old_sum.ran += old->ran;
    ++old;
  }
  if (new_sum.ran == 0 || old_sum.ran == 0) return std::nullopt;
  const auto rate = [](const RateTerm& sum) { return static_cast<double>(sum.failing) / static_cast<double>(sum.ran); };
  return RateComparison{rate(old_sum), rate(new_sum) - rate(old_sum),
                        static_cast<double>(new_sum.failing - old_sum.failing)};
}

std::optional<RateComparison> CompareWithBaseline(const RateTerms& now, const std::vector<RateTerms>& baseline) {
  std::vector<RateComparison> pairs;
  for (const RateTerms& then : baseline) {
    if (const auto pair = ComparePair(now, then)) pairs.push_back(*pair);
  }
  if (pairs.empty()) return std::nullopt;
  return RateComparison{Median(pairs, &RateComparison::baseline), Median(pairs, &RateComparison::change),
                        Median(pairs, &RateComparison::failures)};
}

}  // namespace

void JudgeRate(RateTerms terms, FitForBaseline fit, const config::Thresholds& thresholds, RateHistory& history,
               ScopeFindings& findings) {
  constexpr double kRoundingError = 1e-12;
  // A model that crashes while a jump is open keeps its last counts, or its crash would end the jump.
  RateTerms compared;
  compared.reserve(terms.size());
  std::ranges::set_union(terms, history.during_jump, std::back_inserter(compared), {}, &RateTerm::model,
                         &RateTerm::model);
  findings.comparison = CompareWithBaseline(compared, history.baseline);
  const bool is_jump = findings.comparison && findings.comparison->failures >= thresholds.jump_failures &&
                       findings.comparison->change > 0 &&
                       findings.comparison->change + kRoundingError >= thresholds.jump_ratio;

  if (is_jump && ++history.jump_runs <= thresholds.hold_runs) {
    findings.jump = findings.comparison->change;
    history.during_jump = std::move(compared);
    return;
  }
  if (is_jump) history.baseline.clear();  // It has been reported for long enough, and is the new normal.
  history.jump_runs = 0;
  history.during_jump.clear();
  if (is_jump) terms = std::move(compared);
  if (!terms.empty() && (is_jump || fit == FitForBaseline::kYes)) {
    Remember(std::move(terms), thresholds.baseline_runs, history.baseline);
  }
}

}  // namespace tcid::analysis
