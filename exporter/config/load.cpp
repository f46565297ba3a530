#include "config/load.h"

#include <fmt/core.h>

#include <algorithm>

#include "config/analysis_keys.h"
#include "config/codeowners.h"
#include "config/source_keys.h"
#include "config/yaml_reader.h"
#include "text/encoding.h"
#include "text/strings.h"

namespace tcid::config {
namespace {

void ReadHistory(const YamlValue& yaml, History& history) {
  static const text::Pattern kLabelName("[a-zA-Z][a-zA-Z0-9_]*|_[a-zA-Z0-9][a-zA-Z0-9_]*");
  static const text::Pattern kOurLabel(
      "hardware|suite|model|status|gpu_mode|scope|test|state|cause|reason|outcome|run|commit|gpu_name|"
      "python_version|torch_version|property_.*|external_url|grafana_url");
  yaml.AllowKeys({"labels", "max_samples"});
  if (const auto labels = yaml.Find("labels")) {
    history.labels.clear();
    for (const auto& [name, value] : labels->Entries()) {
      if (!kLabelName.MatchesWhole(name)) value.Reject("not a valid label name");
      if (kOurLabel.MatchesWhole(name)) value.Reject("the exporter's own series have this label");
      history.labels[name] = value.Text();
    }
  }
  if (const auto value = yaml.Find("max_samples")) history.max_samples = value->Integer(1, 100'000'000);
}

void ReadScanning(const YamlValue& root, Scanning& scanning) {
  if (const auto value = root.Find("settle")) scanning.settle = value->Span();
  if (const auto value = root.Find("scan_timeout")) scanning.timeout = value->Span(std::chrono::milliseconds(100));
  if (const auto limits = root.Find("limits")) {
    limits->AllowKeys({"file_size", "files_per_scan"});
    if (const auto value = limits->Find("file_size")) scanning.limits.file_size = value->ByteSize();
    if (const auto value = limits->Find("files_per_scan")) scanning.limits.files_per_scan = value->Integer(1, 1 << 30);
  }
}

// Masking what is stored cannot be undone, so a pattern that would mask everything is refused.
text::Redactor ReadRedactor(const YamlValue& yaml) {
  std::vector<text::Pattern> patterns;
  for (const YamlValue& item : yaml.Items()) {
    const auto pattern = text::Pattern::Compile(item.Text());
    // RE2's message would quote the pattern, which may be the secret itself.
    if (!pattern) item.Reject("not a valid RE2 pattern");
    for (const std::string_view harmless : {"", "***", "test_a", "tests.test_a::test_b"}) {
      if (pattern->MatchesWhole(harmless))
        item.Reject(fmt::format(R"(it would mask even "{}"; make it narrower)", harmless));
    }
    patterns.push_back(*pattern);
  }
  return text::Redactor(std::move(patterns));
}

// A password in the address would stand in every link.
Repository ReadRepository(const YamlValue& yaml) {
  static const text::Pattern kProject(R"((?i)(https?://[^/@?#]+/[^?#]+?)(?:\.git)?)");
  const std::string url = yaml.Url();
  const auto project = kProject.MatchWhole(url);
  if (!project)
    yaml.Reject("expected the repository's page, with no user or query, as in https://github.com/shop/cart");
  return {std::string((*project)[1])};
}

void ReadCodeOwners(const YamlValue& yaml, Config& config) {
  Result<std::string> text = CodeOwners::Read(yaml.Path());
  if (!text) yaml.Reject(text.error().message);
  config.SetCodeOwners(yaml.Path(), std::move(*text));
}

// `defaults` receives what the file sets for every source.
void ReadRoot(const YamlValue& root, Config& config, Source& defaults) {
  root.AllowKeys(
      {"sources",   "important_models",   "scan_interval",    "settle",      "scan_timeout",     "limits",
       "retention", "max_failing_tests",  "junit_properties", "grafana_url", "history",          "findings",
       "causes",    "skip_reasons",       "known_issues",     "owners",      "codeowners",       "repository_url",
       "triage",    "messages_in_alerts", "runbook_url",      "branches",    "branch_retention", "branch_quiet_after",
       "redact"});
  if (const auto value = root.Find("scan_interval")) defaults.scan_interval = value->Span(kShortestScanInterval);
  if (const auto value = root.Find("branches")) defaults.branches.tracked = ReadBranches(*value);
  if (const auto value = root.Find("branch_retention"))
    defaults.branches.retention = value->Span(kShortestScanInterval);
  if (const auto value = root.Find("branch_quiet_after")) config.branch_quiet_after = value->Span(kDay);
  if (const auto sources = root.Find("sources")) {
    for (const YamlValue& item : sources->Items()) {
      if (const auto added = AddSource(ReadSource(item, defaults), config.sources); !added) {
        item.Reject(added.error().message);
      }
    }
  }
  ReadScanning(root, config.scanning);
  config.analysis = ReadAnalysis(root);
  config.alerting = ReadAlerting(root);
  if (const auto value = root.Find("repository_url")) config.repository = ReadRepository(*value);
  if (const auto value = root.Find("codeowners")) ReadCodeOwners(*value, config);
  if (const auto triage = root.Find("triage")) {
    triage->AllowKeys({"token_file"});
    config.triage_token_file = triage->Require("token_file").Path();
  }
  if (const auto value = root.Find("redact")) config.redactor = ReadRedactor(*value);
  if (const auto value = root.Find("history")) ReadHistory(*value, config.history);
  const auto tracks_others = [](const Source& source) { return source.branches.tracked.size() > 1; };
  if (config.history.labels.contains("branch") &&
      (tracks_others(defaults) || std::ranges::any_of(config.sources, tracks_others))) {
    root.Require("history").Reject(R"(the series of tracked branches have the label "branch"; choose another)");
  }
  if (const auto value = root.Find("retention")) {
    config.retention = value->Span();
    if (config.retention > Duration(0) && config.retention < kDay) value->Reject("must be 0 or at least 1d");
  }
  if (const auto value = root.Find("max_failing_tests")) config.max_failing_tests = value->Integer(0, 10'000'000);
  if (const auto value = root.Find("grafana_url")) config.grafana_url = value->Url();
}

Result<void> AddSourceFlag(const std::string& flag, Source source, Config& config) {
  const std::size_t equals = flag.find('=');
  source.hardware = text::RepairUtf8(std::string(text::Trim(text::Before(flag, "="))));
  if (equals == std::string::npos || source.hardware.empty() || equals + 1 == flag.size()) {
    return Fail(Fault::kMalformed, "expected HARDWARE=PATH, such as nvidia=drops/nvidia");
  }
  source.path = flag.substr(equals + 1);
  return AddSource(std::move(source), config.sources);
}

Result<Config> ApplyFlags(const Flags& flags, const Source& defaults, Config config) {
  static const text::Pattern kExternalUrl(R"(https?://[^\s/?#]+(/[^\s?#]*)?)");
  for (const std::string& flag : flags.sources) {
    if (const auto added = AddSourceFlag(flag, defaults, config); !added) {
      return Fail(Fault::kMalformed, fmt::format("--source {}: {}", flag, added.error().message));
    }
  }
  if (!flags.instance.empty()) config.history.labels["instance"] = text::RepairUtf8(flags.instance);
  if (!flags.external_url.empty() && !kExternalUrl.MatchesWhole(flags.external_url)) {
    return Fail(Fault::kMalformed, "--web.external-url: expected an address such as https://ci.example/tcid");
  }
  config.external_url = text::WithoutTrailingSlashes(flags.external_url);
  return config;
}

template <typename ReadFile>
Result<Config> Assemble(const Flags& flags, const ReadFile& read_file) {
  Config config;
  Source defaults;
  const Result<void> read = read_file([&](const YamlValue& root) { ReadRoot(root, config, defaults); });
  if (!read) return Fail(read.error());
  return ApplyFlags(flags, defaults, std::move(config));
}

}  // namespace

Result<Config> Load(const Flags& flags) {
  if (flags.file.empty()) return ApplyFlags(flags, {}, {});
  return Assemble(flags, [&](const auto& read) { return ReadYaml(flags.file, read); });
}

Result<Config> Parse(std::string yaml, const Flags& flags) {
  return Assemble(flags, [&](const auto& read) { return ParseYaml(std::move(yaml), flags.file, read); });
}

}  // namespace tcid::config
