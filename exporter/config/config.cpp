#include "config/config.h"

#include <algorithm>

#include "config/codeowners.h"

namespace tcid::config {

std::set<std::string> Alerting::OwnerNames() const {
  std::set<std::string> names = codeowners ? codeowners->names() : Owners();
  for (const Owner& owner : owners) names.insert(owner.name);
  return names;
}

Repository Config::RepositoryOf(const Source* source) const {
  if (!repository.url.empty() || source == nullptr || !source->github) return repository;
  // The API is at api.github.com, or at /api/v3 on an enterprise's own server.
  static const text::Pattern kApi(R"((://)api\.|/api/v3$)");
  std::string site = source->github->endpoint;
  kApi.ReplaceAll(site, R"(\1)");
  return {site + "/" + source->github->repository};
}

void Config::SetCodeOwners(std::filesystem::path file, std::string text) {
  alerting.codeowners = std::make_shared<const CodeOwners>(
      std::move(file), std::move(text),
      repository.IsOnGitLab() ? CodeOwners::Syntax::kGitLab : CodeOwners::Syntax::kGitHub);
}

std::string Config::StreamBranch(std::string_view name) const {
  const auto is_default = [name](const Source& source) { return source.branches.IsDefault(name); };
  if (std::ranges::any_of(sources, is_default)) return "";
  return (sources.empty() ? Branches() : sources.front().branches).StreamBranch(name);
}

}  // namespace tcid::config
