#include "web/triage/guard.h"

#include <algorithm>

#include "http/passwords.h"
#include "logging/log.h"
#include "sources/upload/upload_source.h"
#include "text/strings.h"

namespace tcid::web {
namespace {

std::string HostOf(std::string_view url) {
  const std::size_t slashes = url.find("://");
  return slashes == std::string_view::npos ? "" : text::Lowercase(text::Before(url.substr(slashes + 3), "/"));
}

// Browsers send Sec-Fetch-Site only over HTTPS and to localhost, but Origin with every POST. Scripts send neither.
// A proxy may put its own Host in place of the browser's.
bool IsFromAnotherSite(const http::Sender& sender, const std::string& external_url) {
  if (!sender.fetch_site.empty()) return sender.fetch_site != "same-origin" && sender.fetch_site != "none";
  const std::string origin = HostOf(sender.origin);
  return !sender.origin.empty() &&
         (origin.empty() || (origin != text::Lowercase(sender.host) && origin != HostOf(external_url)));
}

bool IsUploadToken(const std::string& authorization, const config::Config& config) {
  return std::ranges::any_of(config.sources, [&](const config::Source& source) {
    if (!source.upload) return false;
    const auto tokens = sources::ReadTokens(source.upload->token_file);
    return tokens && http::HasBearerToken(authorization, *tokens);
  });
}

}  // namespace

views::OrRefusal<void> CheckMayChange(const http::Request& request, const std::string& form_token,
                                      const config::Config& config) {
  if (config.triage_token_file.empty()) {
    return views::Refuse(
        {403, "changes are off; to turn them on, add triage: {token_file: FILE} to the configuration"});
  }
  if (IsFromAnotherSite(request.sender, config.external_url)) {
    return views::Refuse({403, "a page of another site cannot make changes; behind a proxy, set --web.external-url"});
  }
  const auto tokens = sources::ReadTokens(config.triage_token_file);
  if (!tokens) {
    logging::Warn("triage: {}", tokens.error().message);
    return views::Refuse({503, "the triage token file cannot be used; the exporter's log has the cause"});
  }
  const std::string authorization = form_token.empty() ? request.authorization : "Bearer " + form_token;
  // Every CI job has that token, so it is refused even if it is in both files.
  if (IsUploadToken(authorization, config))
    return views::Refuse({403, "an upload token cannot make changes; use a token that only triage.token_file has"});
  if (!http::HasBearerToken(authorization, *tokens))
    return views::Refuse(
        {401, "the triage token is missing or wrong; a script sends it as Authorization: Bearer TOKEN"});
  return {};
}

}  // namespace tcid::web
