#include "http/web_config.h"

#include <fmt/core.h>
#include <openssl/ssl.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "config/yaml_reader.h"
#include "text/strings.h"

namespace tcid::http {
namespace {

using config::YamlValue;

// PEM text, with the place that gave it.
struct PemSetting {
  YamlValue place;
  std::string file_name;  // Empty for text that stands in the configuration itself.
  std::string text;

  void RejectUnless(const Result<void>& used) const {
    if (!used) place.Reject(fmt::format("{} {}", file_name.empty() ? "the value" : file_name, used.error().message));
  }
};

// From `key` or from `key`_file.
std::optional<PemSetting> FindPem(const YamlValue& tls, const std::string& key,
                                  std::vector<std::filesystem::path>& files_used) {
  const auto in_place = tls.Find(key);
  const auto by_name = tls.Find(key + "_file");
  if (in_place && by_name) by_name->Reject(fmt::format(R"(give either this or "{}", not both)", key));
  if (in_place) return PemSetting{*in_place, "", in_place->Text() + "\n"};
  if (!by_name) return std::nullopt;

  const std::filesystem::path& file = files_used.emplace_back(by_name->Path());
  std::string pem(1 << 20, '\0');
  std::ifstream in(file, std::ios::binary);
  if (!in.is_open() || in.read(pem.data(), std::ssize(pem)).bad()) {
    by_name->Reject(fmt::format("{}: {}", file.string(), std::generic_category().message(errno)));
  }
  if (!in.eof()) by_name->Reject(file.string() + " is too large for a PEM file");
  pem.resize(in.gcount());
  return PemSetting{*by_name, file.string(), std::move(pem)};
}

TlsContext::ClientPolicy ReadClientPolicy(const YamlValue& tls) {
  TlsContext::ClientPolicy policy;
  if (const auto type = tls.Find("client_auth_type")) {
    const std::vector<std::string_view> names{
        "NoClientCert",      "RequestClientCert",       "RequireAnyClientCert",
        "RequireClientCert", "VerifyClientCertIfGiven", "RequireAndVerifyClientCert"};
    const std::string_view name = names[type->Choice(names)];
    policy = {.asks = name != "NoClientCert",
              .requires_one = name.starts_with("Require"),
              .verifies = text::Contains(name, "Verify")};
  }
  if (const auto allowed = tls.Find("client_allowed_sans")) {
    for (const YamlValue& name : allowed->Items()) policy.allowed_names.push_back(name.Text());
    if (policy.allowed_names.empty()) allowed->Reject("the list is empty, so no client could connect");
    if (!policy.requires_one) allowed->Reject("needs client_auth_type: RequireAndVerifyClientCert");
  }
  return policy;
}

void ReadProtocolLimits(const YamlValue& tls, TlsContext& context) {
  const auto version = [&](std::string_view key, int otherwise) {
    const auto value = tls.Find(key);
    if (!value) return otherwise;
    return value->Choice({"TLS12", "TLS13"}) == 0 ? TLS1_2_VERSION : TLS1_3_VERSION;
  };
  const int oldest = version("min_version", TLS1_2_VERSION);
  const int newest = version("max_version", TLS1_3_VERSION);
  if (oldest > newest) tls.Require("max_version").Reject("is below min_version");
  context.LimitVersions(oldest, newest);

  if (const auto ciphers = tls.Find("cipher_suites")) {
    if (const auto used = context.LimitCiphers(ciphers->Words()); !used) ciphers->Reject(used.error().message);
  }
  if (const auto curves = tls.Find("curve_preferences")) {
    constexpr std::array kOpenSslNames{"P-256", "P-384", "P-521", "X25519"};
    std::vector<std::string> names;
    for (const YamlValue& curve : curves->Items()) {
      names.emplace_back(kOpenSslNames.at(curve.Choice({"CurveP256", "CurveP384", "CurveP521", "X25519"})));
    }
    if (const auto used = context.LimitCurves(names); !used) curves->Reject(used.error().message);
  }
  if (const auto prefer = tls.Find("prefer_server_cipher_suites"); prefer && !prefer->Flag()) {
    context.LetClientChooseCipher();
  }
}

std::unique_ptr<TlsContext> ReadTlsSection(const YamlValue& tls, std::vector<std::filesystem::path>& files_used) {
  tls.AllowKeys({"cert", "cert_file", "key", "key_file", "client_ca", "client_ca_file", "client_auth_type",
                 "client_allowed_sans", "min_version", "max_version", "cipher_suites", "curve_preferences",
                 "prefer_server_cipher_suites"});
  if (tls.Entries().empty()) return nullptr;

  const auto chain = FindPem(tls, "cert", files_used);
  const auto key = FindPem(tls, "key", files_used);
  const auto authorities = FindPem(tls, "client_ca", files_used);
  if (!chain) tls.Reject(R"("cert_file" is missing)");
  if (!key) tls.Reject(R"("key_file" is missing)");
  auto context = std::make_unique<TlsContext>();
  chain->RejectUnless(context->UseCertificateChain(chain->text));
  key->RejectUnless(context->UseKey(key->text));

  TlsContext::ClientPolicy policy = ReadClientPolicy(tls);
  if (authorities) {
    if (!policy.asks) authorities->place.Reject("has no effect without client_auth_type: RequireAndVerifyClientCert");
    authorities->RejectUnless(context->TrustClientAuthorities(authorities->text));
  } else if (policy.verifies) {
    // Go would fall back on the system's authorities, and so admit anyone who has a public certificate.
    tls.Require("client_auth_type").Reject(R"(needs "client_ca_file")");
  }
  context->SetClientPolicy(std::move(policy));
  ReadProtocolLimits(tls, *context);
  return context;
}

std::vector<std::pair<std::string, std::string>> ReadHttpSection(const YamlValue& http) {
  http.AllowKeys({"http2", "headers"});
  if (const auto http2 = http.Find("http2"); http2 && http2->Flag()) {
    http2->Reject("HTTP/2 is not supported; remove this key or set it to false");
  }
  const auto given = http.Find("headers");
  if (!given) return {};
  given->AllowKeys({"Content-Security-Policy", "Strict-Transport-Security", "X-Content-Type-Options", "X-Frame-Options",
                    "X-XSS-Protection"});
  std::vector<std::pair<std::string, std::string>> headers;
  for (const auto& [name, value] : given->Entries()) {
    if (!given->Find(name)) continue;
    if (name == "X-Content-Type-Options") value.Choice({"nosniff"});
    if (name == "X-Frame-Options") value.Choice({"deny", "sameorigin"});
    if (value.Text().find_first_of("\r\n") != std::string::npos) value.Reject("must be one line");
    headers.emplace_back(name, value.Text());
  }
  return headers;
}

std::unique_ptr<Passwords> ReadUsersSection(const YamlValue& users) {
  std::map<std::string, std::string> hashes;
  for (const auto& [user, hash] : users.Entries()) {
    if (text::Contains(user, ":")) hash.Reject("a user name cannot hold a colon");
    // The value is not repeated: it may be the password itself.
    if (!IsBcryptHash(hash.Text())) hash.Reject("expected a bcrypt hash; make one with htpasswd -nBC 10 USER");
    hashes.emplace(user, hash.Text());
  }
  return hashes.empty() ? nullptr : std::make_unique<Passwords>(std::move(hashes));
}

}  // namespace

Result<WebConfig> ReadWebConfig(const std::filesystem::path& file, std::vector<std::filesystem::path>& files_used) {
  WebConfig web;
  const Result<void> read = config::ReadYaml(file, [&](const YamlValue& root) {
    if (const auto limit = root.Find("rate_limit")) limit->Reject("is not supported; limit rates in a reverse proxy");
    root.AllowKeys({"tls_server_config", "http_server_config", "basic_auth_users"});
    if (const auto tls = root.Find("tls_server_config")) web.tls = ReadTlsSection(*tls, files_used);
    if (const auto http = root.Find("http_server_config")) web.headers = ReadHttpSection(*http);
    if (const auto users = root.Find("basic_auth_users")) web.passwords = ReadUsersSection(*users);
  });
  if (!read) return Fail(read.error());
  return web;
}

}  // namespace tcid::http
