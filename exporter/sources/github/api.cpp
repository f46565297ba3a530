#include "sources/github/api.h"

#include <fmt/format.h>
#include <openssl/sha.h>

#include <array>
#include <utility>

#include "text/percent.h"
#include "text/strings.h"

namespace tcid::sources::github {
namespace {

// A full page of runs has about 1.5 MB.
constexpr net::BodySize kLargestPage{.most = 32 << 20};
constexpr int kMostArtifactPages = 200;
constexpr std::size_t kMostPagesKept = 100;

// No version is named, since GitHub retires each in time. It then answers in the oldest that it still has.
std::vector<std::string> ApiHeaders() { return {"Accept: application/vnd.github+json"}; }

std::string Sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace

Api::Api(config::GitHub settings, const config::Limits& limits)
    : settings_(std::move(settings)),
      limits_(limits),
      client_({settings_.endpoint, settings_.token_file, "GITHUB_TOKEN", {settings_.timeout, "github.timeout"}},
              service_) {}

Result<std::string> Api::DefaultBranch(const net::RetryDeadline& retry) {
  return GetIfAllowed("", retry).and_then([](const net::Answer& it) { return ParseDefaultBranch(it.response.body); });
}

Result<bool> Api::IsTag(const std::string& name, const net::RetryDeadline& retry) {
  const Result<net::Answer> answer = GetIfAllowed("/git/ref/tags/" + net::EncodePath(name), retry);
  if (!answer && answer.error().fault != Fault::kMissing) return Fail(answer.error());
  return answer.has_value();
}

Result<net::Answer> Api::GetIfAllowed(std::string_view route, const net::RetryDeadline& retry) {
  Result<net::Answer> answer = Get(UrlOf(route), retry);
  if (!answer && text::Contains(answer.error().message, kAccessIsDenied)) answer.error().fault = Fault::kMissing;
  return answer;
}

Result<Api::RunsPage> Api::Runs(const std::optional<net::Url>& url, const net::RetryDeadline& retry) {
  // With any filter, even by date or by status, GitHub would stop after 1,000 runs.
  const Result<net::Url> address =
      url ? *url
          : UrlOf(fmt::format("/actions/workflows/{}/runs?per_page=100", text::PercentEncoded(settings_.workflow)));
  if (!address) return Fail(address.error());
  const auto known = pages_.find(address->Whole());
  const Result<net::Answer> answer = Get(address, retry, known == pages_.end() ? "" : known->second.etag);
  if (!answer) return Fail(answer.error());
  if (answer->response.status == 304 && known != pages_.end()) return known->second;

  auto runs = ParseRuns(answer->response.body);
  if (!runs) return Fail(runs.error());
  auto next = answer->NextPageUrl();
  if (!next) return Fail(next.error());
  RunsPage page{std::move(*runs), std::move(*next), std::string(answer->response.headers.Get("etag"))};
  if (known != pages_.end() || pages_.size() < kMostPagesKept) pages_[address->Whole()] = page;
  return page;
}

Result<Time> Api::StartOfAttempt(std::uint64_t run, int attempt, const net::RetryDeadline& retry) {
  return Get(UrlOf(fmt::format("/actions/runs/{}/attempts/{}", run, attempt)), retry)
      .and_then([](const net::Answer& it) { return ParseRun(it.response.body); })
      .map([](const WorkflowRun& it) { return it.attempt_started; });
}

Result<std::vector<Artifact>> Api::Artifacts(std::uint64_t run, const net::RetryDeadline& retry) {
  std::vector<Artifact> artifacts;
  Result<net::Url> url = UrlOf(fmt::format("/actions/runs/{}/artifacts?per_page=100", run));
  for (int pages = 0; pages < kMostArtifactPages; ++pages) {
    const Result<net::Answer> answer = Get(url, retry);
    if (!answer) return Fail(answer.error());
    auto page = ParseArtifacts(answer->response.body);
    if (!page) return page;
    artifacts.insert(artifacts.end(), page->begin(), page->end());
    if (std::ssize(artifacts) > limits_.files_per_scan) break;
    const auto next = answer->NextPageUrl();
    if (!next) return Fail(next.error());
    if (!*next) return artifacts;
    url = **next;
  }
  return Fail(Fault::kOverLimit, fmt::format("its artifacts are over the limit of {} pages, or limits.files_per_scan",
                                             kMostArtifactPages));
}

Result<std::string> Api::Download(const Artifact& artifact, const net::RetryDeadline& retry) {
  const Result<net::Url> url = UrlOf(fmt::format("/actions/artifacts/{}/zip", artifact.id));
  if (!url) return Fail(url.error());
  constexpr int kMostDownloads = 2;
  for (int downloads = 0; downloads < kMostDownloads; ++downloads) {
    // The listed size is no bound: before upload-artifact v4, it was that of the unpacked files.
    auto answer = client_.Get(*url, {.most = static_cast<std::size_t>(limits_.file_size)}, retry, ApiHeaders());
    if (!answer) return Fail(answer.error());
    if (artifact.sha256.empty() || Sha256(answer->response.body) == artifact.sha256)
      return std::move(answer->response.body);
  }
  return Fail(Fault::kUnreadable, "the download does not have the SHA-256 digest that GitHub lists for it");
}

std::string Api::PageOf(std::string_view route) const {
  static const text::Pattern kApiPart(R"((//)api\.|/api/v3$)");  // The second is GitHub Enterprise Server's.
  const std::optional<net::Url> endpoint = net::Url::Parse(settings_.endpoint);
  std::string site = endpoint ? endpoint->Public() : "";
  kApiPart.ReplaceAll(site, R"(\1)");
  return fmt::format("{}/{}/actions/{}", site, settings_.repository, route);
}

Result<net::Url> Api::UrlOf(std::string_view route) const {
  auto url = net::Url::Parse(fmt::format("{}/repos/{}{}", settings_.endpoint, settings_.repository, route));
  if (!url) return Fail(Fault::kUnavailable, "github.endpoint is not an http or https address");
  return std::move(*url);
}

Result<net::Answer> Api::Get(const Result<net::Url>& url, const net::RetryDeadline& retry, const std::string& etag) {
  if (!url) return Fail(url.error());
  std::vector<std::string> headers = ApiHeaders();
  if (!etag.empty() && etag.find('\r') == std::string::npos) headers.push_back("If-None-Match: " + etag);
  return client_.Get(*url, kLargestPage, retry, headers);
}

}  // namespace tcid::sources::github
