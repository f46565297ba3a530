#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "config/branches.h"
#include "config/repository.h"
#include "results/classes.h"
#include "results/time.h"
#include "results/triage.h"
#include "text/pattern.h"
#include "text/redactor.h"

// The validated settings. docs/configuration.md describes each one for users.
namespace tcid::config {

class CodeOwners;

// Where a day's run lies in a Hub dataset.
enum class Layout : std::uint8_t { kAuto, kDate, kRuns };

// What several JUnit records with one name amount to.
enum class Duplicates : std::uint8_t { kWorst, kLast, kEach };
inline constexpr std::array<std::string_view, 3> kDuplicatesNames{"worst", "last", "each"};

struct Hub {
  std::string dataset;
  std::string endpoint;  // No trailing slash. From the file, else HF_ENDPOINT, else the public Hub.
  std::string revision = "main";
  int days = 90;
  std::filesystem::path token_file;             // Empty: HF_TOKEN, if that is set.
  Duration timeout = std::chrono::seconds(30);  // For connecting, and for a transfer that makes no progress.

  bool operator==(const Hub&) const = default;
};

struct Upload {
  std::filesystem::path token_file;
  int max_suites = 100;  // Pairs of hardware and suite.

  bool operator==(const Upload&) const = default;
};

struct GitHub {
  std::string repository;  // OWNER/NAME.
  std::string workflow;
  std::optional<text::Pattern> artifacts;  // Unset: every artifact.
  std::filesystem::path token_file;
  std::string endpoint;  // No trailing slash.
  // Those whose runs test the branch that GitHub lists them under.
  std::vector<std::string> events{kEventsThatTestTheirRef.begin(), kEventsThatTestTheirRef.end()};
  int days = 30;
  Duration timeout = std::chrono::seconds(30);

  bool operator==(const GitHub&) const = default;
};

struct Source {
  std::string name;      // The `source` label.
  std::string hardware;  // Empty if `pattern` gives it.
  std::filesystem::path path;
  std::optional<Hub> hub;
  std::optional<Upload> upload;
  std::optional<GitHub> github;
  Branches branches;
  Layout layout = Layout::kAuto;
  std::optional<text::Pattern> pattern;
  std::optional<text::Pattern> model_pattern;
  Duplicates duplicates = Duplicates::kWorst;
  std::string gpu_name;             // Empty: every GPU.
  std::vector<std::string> suites;  // Empty: every suite.
  bool collated = true;
  int shards = 0;                          // How many make a whole run. 0: not declared.
  std::optional<Duration> expected_every;  // Unset: learned from the runs. Zero: never overdue.
  Duration grace = std::chrono::hours(18);
  Duration wait = std::chrono::hours(12);
  Duration scan_interval = std::chrono::seconds(30);

  bool has_own_name = false;  // The configuration gave it, so it is not a default.
  std::string stored_as;      // Set by store::IdentifySources.

  // What the store files this source's results under. Unlike the name, it never changes.
  const std::string& StoreKey() const { return stored_as.empty() ? name : stored_as; }

  bool operator==(const Source&) const = default;
};

struct Limits {
  std::int64_t file_size = std::int64_t{512} << 20;
  int files_per_scan = 200'000;

  bool operator==(const Limits&) const = default;
};

// How any source is scanned.
struct Scanning {
  Duration settle = std::chrono::seconds(2);
  Duration timeout = std::chrono::minutes(5);  // A scan that makes no progress for this long is down.
  Limits limits;

  bool operator==(const Scanning&) const = default;
};

struct Thresholds {
  int baseline_runs = 7;
  int hold_runs = 7;
  Duration hold_time = 14 * kDay;
  int gone_after_runs = 7;
  int regression_tests = 1;
  int first_run_tests = 3;
  int flaky_record_runs = 90;
  double jump_ratio = 0.005;
  int jump_failures = 10;
  int mass_failure_models = 5;
  double mass_failure_share = 0.15;
  double mass_failure_test_share = 0.05;
  int short_tests = 5;
  double short_share = 0.1;
  int skip_jump_tests = 5;
  double skip_jump_share = 0.1;
  Duration peer_window = 2 * kDay;
};

template <typename Class>
struct Rule {
  text::Pattern pattern;
  Class result;
};

struct KnownIssue {
  std::optional<text::Pattern> model;     // Over the whole name.
  std::optional<text::Pattern> test;      // See test_pattern.h. Unset: the whole model.
  std::optional<text::Pattern> hardware;  // Over the whole name.
  std::optional<text::Pattern> suite;     // Over the whole name.
  std::string link;
  std::string reason;
  std::optional<Time> expires;  // The last day whose runs it covers.
  std::string written;          // Its `test`, or else its `model`, as the file has it.
  std::string owner;
  // Null if it is from the configuration. Otherwise this says what it covers, and it has no patterns.
  std::shared_ptr<const KnownIssueRecord> record;
};

// Everything that findings depend on, apart from the runs and their sources.
struct Analysis {
  std::vector<std::string> important_models;  // Empty: every model.
  std::vector<std::string> junit_properties{"commit", "python_version", "torch_version"};
  Thresholds thresholds;
  std::vector<Rule<Cause>> causes;
  std::vector<Rule<SkipReason>> skip_reasons;
  std::vector<KnownIssue> known_issues;
};

// The first owner that matches a failure owns it.
struct Owner {
  std::optional<text::Pattern> model;  // Over the whole name.
  std::optional<text::Pattern> test;   // See test_pattern.h. Unset: the whole model.
  std::string name;
};

// What alerts say. Findings do not depend on it.
struct Alerting {
  std::vector<Owner> owners;
  std::shared_ptr<const CodeOwners> codeowners;  // For what no owner above matches. May be null.
  bool messages = false;                         // Whether the final exception's text may stand in a label.
  std::string runbook_url;                       // Empty: the exporter's own page.

  bool HasOwners() const { return !owners.empty() || codeowners; }
  std::set<std::string> OwnerNames() const;
};

struct History {
  std::map<std::string, std::string> labels{{"job", "tcid"}, {"instance", "tcid"}};
  int max_samples = 5'000'000;
};

struct Config {
  std::vector<Source> sources;
  Scanning scanning;
  Analysis analysis;
  Alerting alerting;
  History history;
  text::Redactor redactor;
  Duration retention{0};  // Zero: keep everything.
  Duration branch_quiet_after = 14 * kDay;
  int max_failing_tests = 10'000;
  std::string grafana_url;                  // No trailing slash.
  std::string external_url;                 // No trailing slash. Without the flag, `serve` and `export` set a default.
  Repository repository;                    // As configured. Use RepositoryOf for links.
  std::filesystem::path triage_token_file;  // Empty: known issues and incidents cannot be changed.

  // The configured one, or else that of a GitHub source. `source` may be null.
  Repository RepositoryOf(const Source* source) const;
  // The rules in `text`, which has been read from `file`.
  void SetCodeOwners(std::filesystem::path file, std::string text);
  // What StreamId::branch is for a branch that a person names.
  std::string StreamBranch(std::string_view name) const;
};

}  // namespace tcid::config
