#include "analysis/causes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/classify.h"
#include "text/strings.h"

namespace tcid::analysis {
namespace {

// The signature with the most failing tests among the breaks that began last. Empty if there is no break.
std::optional<Signature> LargestRecentCause(const Findings& findings) {
  std::map<std::pair<Time, Signature>, int> tests;
  for (const ModelTests& model : findings.tests) {
    for (const Break& each : model.breaks) tests[{each.first_bad.time, each.signature}] += each.size();
  }
  const auto largest =
      std::ranges::max_element(tests, {}, [](const auto& it) { return std::pair(it.first.first, it.second); });
  return largest == tests.end() ? std::nullopt : std::optional(largest->first.second);
}

void UpdateIncidents(const CauseStarts& reported, const Run& run, AnalysisState& state, RowChanges& changes) {
  std::erase_if(state.incidents, [&](const auto& open) {
    if (!reported.contains(open.first)) changes.ended_incidents.push_back(open.second);
    return !reported.contains(open.first);
  });
  for (const auto& [cause, start] : reported) {
    const auto [incident, is_new] = state.incidents.try_emplace(cause, IncidentRow{run.number, cause, start});
    if (is_new) changes.new_incidents.push_back(incident->second);
  }
}

}  // namespace

Signature SignatureOfRun(std::string_view kind, std::string_view hardware, std::string_view suite, const RunMark& run) {
  return text::Fingerprint(
      fmt::format("{}\n{}\n{}\n{}\n{}", kind, hardware, suite, run.id, run.time.time_since_epoch().count()));
}

Signature CauseNamer::SignatureOf(const std::string& exception) {
  if (signatures_.empty()) {
    for (const auto& [name, model] : state_.models) mask_.AddModel(name);
  }
  const auto [known, is_new] = signatures_.try_emplace(exception);
  if (is_new) known->second = text::Fingerprint(mask_.Apply(exception));
  return known->second;
}

void CauseNamer::Name(const std::vector<Streak>& streaks, TrackedBreak& tracked) {
  constexpr std::size_t kLongestException = 400;
  if (tracked.is_regression) return;
  if (tracked.signature == 0) tracked.signature = SignatureOfRun("break", run_.hardware, run_.suite, tracked.first_bad);

  std::map<TextId, int> tests_by_message;
  for (const Streak* test : FailingNow(tracked, streaks)) {
    tracked.mode = tests_by_message.empty() ? test->test.mode : std::max(tracked.mode, test->test.mode);
    ++tests_by_message[test->failure->message];
  }
  std::map<std::string, int> tests_by_exception;
  for (const auto& [message, tests] : tests_by_message) {
    if (const std::string exception(FinalException(texts_.Get(message))); !exception.empty()) {
      tests_by_exception[exception] += tests;
    }
  }

  std::map<Signature, int> tests_by_cause;
  int most = 0;
  for (const auto& [whole, tests] : tests_by_exception) {
    std::string exception = text::Abridge(whole, kLongestException);
    const Signature cause = SignatureOf(exception);
    const int count = tests_by_cause[cause] += tests;
    if (count <= most) continue;
    most = count;
    tracked.signature = cause;
    tracked.exception = std::move(exception);
  }
}

void ListCauses(const Run& run, AnalysisState& state, Findings& findings) {
  RunSummary& summary = findings.summary;
  CauseStarts reported;
  const auto add = [&before = state.incidents](Signature signature, Time start, CauseStarts& starts) {
    if (const auto known = before.find(signature); known != before.end()) start = known->second.start;
    Time& earliest = starts.try_emplace(signature, start).first->second;
    earliest = std::min(earliest, start);
  };
  const auto follow = [&](bool is_open, std::optional<Signature>& cause) -> Signature {
    if (!is_open) {
      cause.reset();
      return 0;
    }
    if (!cause) cause = LargestRecentCause(findings);
    if (!cause) cause = SignatureOfRun("break", run.hardware, run.suite, summary.Mark());
    add(*cause, run.time, reported);
    return *cause;
  };
  summary.mass_failure_cause = follow(summary.mass_failure, state.mass_failure_cause);
  summary.jump_cause = follow(summary[Scope::kImportant].jump > 0, state.jump_cause);

  CauseStarts unconfirmed;
  for (const ModelTests& model : findings.tests) {
    for (const Break& each : model.breaks) {
      const bool is_reported = each.is_regression || (each.in_mass_failure && summary.mass_failure);
      add(each.signature, each.first_bad.time, is_reported ? reported : unconfirmed);
    }
  }
  UpdateIncidents(reported, run, state, findings.changes);
  summary.causes = std::move(reported);
  summary.causes.merge(unconfirmed);
}

}  // namespace tcid::analysis
