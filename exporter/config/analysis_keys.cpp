#include "config/analysis_keys.h"

#include <fmt/core.h>

#include "config/test_pattern.h"

namespace tcid::config {
namespace {

constexpr int kMostRuns = 1000;
constexpr int kMostTests = 10'000'000;

Thresholds ReadThresholds(const YamlValue& yaml) {
  constexpr std::array<std::pair<const char*, const char*>, 4> kRemovedKeys{
      {{"intermittent_window_runs",
        "a test is intermittent if it is flaky, and flaky_record_runs sets how far that looks back"},
       {"intermittent_episode_runs", "what counts as a flake is fixed"},
       {"flaky_streak_chance", "a test now needs one more failure for each among its last five results"},
       {"machine_cause_runs", "a failure with a machine cause now needs two runs, as a single test does"}}};
  for (const auto& [key, reason] : kRemovedKeys) {
    if (const auto value = yaml.Find(key))
      value->Reject(fmt::format("this key has been removed, so delete it: {}", reason));
  }
  yaml.AllowKeys({"baseline_runs", "hold_runs", "hold_time", "gone_after_runs", "regression_tests", "jump_ratio",
                  "jump_failures", "mass_failure_models", "mass_failure_share", "short_tests", "short_share",
                  "skip_jump_tests", "skip_jump_share", "peer_window", "first_run_tests", "flaky_record_runs",
                  "mass_failure_test_share"});
  const auto count = [&yaml](std::string_view key, int& field, int least, int most) {
    if (const auto value = yaml.Find(key)) field = value->Integer(least, most);
  };
  const auto share = [&yaml](std::string_view key, double& field) {
    if (const auto value = yaml.Find(key)) field = value->Share();
  };
  Thresholds thresholds;
  count("baseline_runs", thresholds.baseline_runs, 1, kMostRuns);
  count("hold_runs", thresholds.hold_runs, 1, kMostRuns);
  count("gone_after_runs", thresholds.gone_after_runs, 0, kMostRuns);
  count("regression_tests", thresholds.regression_tests, 1, kMostTests);
  if (thresholds.regression_tests > 1) thresholds.first_run_tests = thresholds.regression_tests;
  count("first_run_tests", thresholds.first_run_tests, 1, kMostTests);
  count("flaky_record_runs", thresholds.flaky_record_runs, 5, kMostRuns);
  share("jump_ratio", thresholds.jump_ratio);
  count("jump_failures", thresholds.jump_failures, 1, kMostTests);
  count("mass_failure_models", thresholds.mass_failure_models, 2, kMostTests);
  share("mass_failure_share", thresholds.mass_failure_share);
  share("mass_failure_test_share", thresholds.mass_failure_test_share);
  count("short_tests", thresholds.short_tests, 1, kMostTests);
  share("short_share", thresholds.short_share);
  count("skip_jump_tests", thresholds.skip_jump_tests, 1, kMostTests);
  share("skip_jump_share", thresholds.skip_jump_share);
  if (const auto value = yaml.Find("hold_time")) thresholds.hold_time = value->Span();
  if (const auto value = yaml.Find("peer_window")) thresholds.peer_window = value->Span();
  return thresholds;
}

template <typename Class, std::size_t N>
std::vector<Rule<Class>> ReadRules(const YamlValue& yaml, std::string_view key, const std::array<Class, N>& classes) {
  std::vector<std::string_view> names;
  names.reserve(N);
  for (const Class each : classes) names.push_back(Name(each));
  std::vector<Rule<Class>> rules;
  for (const YamlValue& item : yaml.Items()) {
    item.AllowKeys({"pattern", key});
    const Class result = classes.at(item.Require(key).Choice(names));
    rules.push_back({item.Require("pattern").Regex(), result});
  }
  return rules;
}

KnownIssue ReadKnownIssue(const YamlValue& yaml) {
  yaml.AllowKeys({"model", "test", "hardware", "suite", "link", "reason", "owner", "expires"});
  KnownIssue issue;
  if (const auto value = yaml.Find("model")) issue.model = value->Regex();
  if (const auto value = yaml.Find("test")) {
    const Result<text::Pattern> pattern = PatternOfTests(value->Text());
    if (!pattern) value->Reject("not a valid RE2 pattern: " + pattern.error().message);
    issue.test = *pattern;
  }
  if (!issue.model && !issue.test) yaml.Reject(R"(give a "model" pattern, a "test" pattern or both)");
  issue.written = yaml.Require(issue.test ? "test" : "model").Text();
  if (const auto value = yaml.Find("hardware")) issue.hardware = value->Regex();
  if (const auto value = yaml.Find("suite")) issue.suite = value->Regex();
  if (const auto value = yaml.Find("reason")) issue.reason = value->Text();
  if (const auto value = yaml.Find("owner")) issue.owner = value->Text();
  if (const auto value = yaml.Find("link")) issue.link = value->Url();
  if (const auto value = yaml.Find("expires")) issue.expires = value->Date();
  return issue;
}

Owner ReadOwner(const YamlValue& yaml) {
  yaml.AllowKeys({"model", "test", "owner"});
  Owner owner{.name = yaml.Require("owner").Text()};
  if (const auto value = yaml.Find("model")) owner.model = value->Regex();
  if (const auto value = yaml.Find("test")) owner.test = value->Regex();
  return owner;
}

}  // namespace

Analysis ReadAnalysis(const YamlValue& root) {
  Analysis analysis;
  if (const auto value = root.Find("important_models")) analysis.important_models = value->Words();
  if (const auto value = root.Find("junit_properties")) analysis.junit_properties = value->Words();
  if (const auto value = root.Find("findings")) analysis.thresholds = ReadThresholds(*value);
  if (const auto value = root.Find("causes")) analysis.causes = ReadRules(*value, "cause", kCauses);
  if (const auto value = root.Find("skip_reasons")) analysis.skip_reasons = ReadRules(*value, "reason", kSkipReasons);
  if (const auto issues = root.Find("known_issues")) {
    for (const YamlValue& item : issues->Items()) analysis.known_issues.push_back(ReadKnownIssue(item));
  }
  return analysis;
}

Alerting ReadAlerting(const YamlValue& root) {
  Alerting alerting;
  if (const auto owners = root.Find("owners")) {
    for (const YamlValue& item : owners->Items()) alerting.owners.push_back(ReadOwner(item));
  }
  if (const auto value = root.Find("messages_in_alerts")) alerting.messages = value->Flag();
  if (const auto value = root.Find("runbook_url")) alerting.runbook_url = value->Url();
  return alerting;
}

}  // namespace tcid::config
