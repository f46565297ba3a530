#include "runs/merge/run_info.h"

#include <algorithm>
#include <set>

#include "text/strings.h"

namespace tcid::runs {
namespace {

std::string LabelOfProperty(std::string_view property) {
  static const text::Pattern kCommit("(git_?)?(commit|sha|revision)(_?(hash|sha|id))?|github_sha|ci_commit_sha");
  static const text::Pattern kPython("python(_?version)?");
  static const text::Pattern kTorch("(py)?torch(_?version)?");
  std::string name = text::Lowercase(text::Trim(property));
  const auto is_punctuation = [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); };
  std::ranges::replace_if(name, is_punctuation, '_');
  if (kCommit.MatchesWhole(name)) return "commit";
  if (kPython.MatchesWhole(name)) return "python_version";
  if (kTorch.MatchesWhole(name)) return "torch_version";
  return name == "gpu_name" ? name : "property_" + name;
}

}  // namespace

std::map<std::string, std::string> RunInfo(const std::vector<RunPart>& parts, const std::vector<std::string>& wanted) {
  std::set<std::string> labels;
  for (const std::string& property : wanted) labels.insert(LabelOfProperty(property));

  std::map<std::string, std::string> info;
  const auto set = [&info](const std::string& label, const std::string& value) {
    if (!value.empty()) info[label] = value;
  };
  for (const RunPart& part : parts) {
    set("commit", part.report.header.commit);
    set("gpu_name", part.report.header.gpu_name);
    for (const auto& [property, value] : part.report.properties) {
      if (const std::string label = LabelOfProperty(property); labels.contains(label)) set(label, value);
    }
  }
  return info;
}

std::string JobUrl(const std::vector<RunPart>& parts) {
  static const text::Pattern kName("property_(ci_|buildkite_|circle_)?(job|build|run|pipeline)_?(url|link)");
  for (const RunPart& part : parts) {
    for (const auto& [property, value] : part.report.properties) {
      if (kName.MatchesWhole(LabelOfProperty(property))) return value;
    }
  }
  return "";
}

}  // namespace tcid::runs
