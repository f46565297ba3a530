#include <gmock/gmock.h>

#include "http/test_server.h"

namespace tcid::http {
namespace {

using testing::HasSubstr;

// The made-up user "reader" has the password "open:sesame".
const std::string kUsers = "basic_auth_users: {reader: $2b$04$Oo0Oe7NHOnMW/cWO2Mh76e1QtoV1uZqzszEIU3FzKnyNhVqcjEZVe}\n";
const std::string kReader = "Authorization: Basic cmVhZGVyOm9wZW46c2VzYW1l\r\n";
const std::string kWrongPassword = "Authorization: Basic cmVhZGVyOm9wZW4=\r\n";

class WebConfiguration : public ServerTest {
 protected:
  std::string ProblemWith(const std::string& yaml) const {
    WriteFile("checked.yml", yaml);
    const Result<void> checked = CheckWebConfig(folder / "checked.yml");
    return checked ? "none" : checked.error().message;
  }
  std::string ProblemWithTls(const std::string& more) const {
    return ProblemWith("tls_server_config:\n  cert_file: a.crt\n  key_file: a.key\n  " + more);
  }
};

TEST_F(WebConfiguration, PasswordGuardsAllButPublicPaths) {
  options.is_public = [](const Request& request) { return request.path == "/-/healthy"; };
  Start(Wire::kTls, kUsers);
  EXPECT_EQ(Get("/-/healthy").status, 200);
  EXPECT_EQ(Get("/metrics", kReader).status, 200);
  EXPECT_THAT(Get("/metrics").head, HasSubstr("WWW-Authenticate: Basic"));
  EXPECT_EQ(Get("/-/healthy/../../metrics").status, 401);
  EXPECT_EQ(Ask("HEAD /metrics HTTP/1.1\r\n\r\n").status, 401);
  EXPECT_EQ(Ask("POST /read HTTP/1.1\r\nContent-Length: 5\r\n\r\n").status, 401);
  EXPECT_TRUE(EventuallyRefused("unauthorized", 4));
}

TEST_F(WebConfiguration, OnlyTheRightNameAndPasswordPassEvenAfterOneDid) {
  Start(Wire::kPlain, kUsers);
  EXPECT_EQ(Get("/", kReader).status, 200);
  EXPECT_EQ(Get("/", kWrongPassword).status, 401);
  EXPECT_EQ(Get("/", "Authorization: Basic bm9ib2R5Om9wZW46c2VzYW1l\r\n").status, 401)
      << "another name, right password";
  EXPECT_EQ(Get("/", "Authorization: Basic cmVhZGVyOm9wZW46c2VzYW1lAHg=\r\n").status, 401) << "more after a NUL";
  for (const std::string header : {"Basic", "Basic ====", "Basic !", "Basic Og==", "Bearer cmVhZGVyOm9wZW46c2VzYW1l"}) {
    EXPECT_EQ(Get("/", "Authorization: " + header + "\r\n").status, 401) << header;
  }
}

TEST_F(WebConfiguration, GuessingDoesNotLockOutAKnownClient) {
  Start(Wire::kPlain, "basic_auth_users: {reader: $2b$09$ITLynHQFXrIz61eVYxonBOwV.ZtwjFBplIgVe6VgouiXoU4Z3k/T6}\n");
  ASSERT_EQ(Get("/", kReader).status, 200);
  std::vector<std::unique_ptr<RawClient>> guessers;
  EXPECT_TRUE(Eventually([&] {
    for (int i = 0; i < 20; ++i) guessers.emplace_back(Connect())->Send("GET / HTTP/1.1\r\n" + kWrongPassword + "\r\n");
    EXPECT_EQ(Get("/", kReader).status, 200);
    return server->Refusals().at("busy") > 0;
  }));
}

TEST_F(WebConfiguration, HeadersAreOnEveryResponse) {
  handler = [](const Request&) { return Response{.headers = {{"x-frame-options", "sameorigin"}}}; };
  Start(Wire::kPlain, kUsers + "http_server_config: {http2: false, headers: {X-Frame-Options: deny}}");
  EXPECT_THAT(Get("/").head, HasSubstr("X-Frame-Options: deny\r\n"));
  EXPECT_THAT(Get("/", kReader).head, testing::AllOf(HasSubstr(": deny\r\n"), testing::Not(HasSubstr("sameorigin"))));
}

TEST_F(WebConfiguration, PlainRequestToTlsPortIsToldSo) {
  Start(Wire::kTls);
  RawClient client(*server, Wire::kPlain);
  client.Send("GET /metrics HTTP/1.1\r\n\r\n");
  EXPECT_EQ(client.ReadAnswer().body, "this port speaks HTTPS\n");
  EXPECT_TRUE(server->uses_tls());
  EXPECT_TRUE(EventuallyRefused("tls"));
}

TEST_F(WebConfiguration, ReloadTakesAGoodFileAndKeepsTheOldOverABadOne) {
  Start(Wire::kPlain, kUsers);
  EXPECT_EQ(Get("/", kReader).status, 200);
  for (const char* bad : {"basic_auth_user: {}", "tls_server_config: {cert_file: server.crt, key_file: server.key}"}) {
    WriteFile("web.yml", bad);
    EXPECT_FALSE(server->Reload()) << bad;
    EXPECT_EQ(Get("/").status, 401);
  }
  WriteFile("web.yml", "basic_auth_users: {other: $2b$04$Oo0Oe7NHOnMW/cWO2Mh76e1QtoV1uZqzszEIU3FzKnyNhVqcjEZVe}");
  EXPECT_TRUE(server->Reload());
  EXPECT_EQ(Get("/", kReader).status, 401);
}

TEST_F(WebConfiguration, RenewedCertificateIsPickedUpWithoutASignal) {
  options.web_config_check_interval = std::chrono::milliseconds(10);
  Start(Wire::kTls);
  EXPECT_EQ(Connect()->ServerName(), "first");
  WriteCertificate("server", "second");
  EXPECT_TRUE(Eventually([&] { return Connect()->ServerName() == "second"; }));
}

TEST_F(WebConfiguration, WhatCannotBeHonouredIsRefused) {
  EXPECT_EQ(ProblemWith(""), "none");
  EXPECT_THAT(ProblemWith("\nbasic_auth_user: {}"), HasSubstr(R"(checked.yml:2: unknown key "basic_auth_user")"));
  EXPECT_THAT(ProblemWith("rate_limit: {interval: 1s}"), HasSubstr("rate_limit: is not supported"));
  EXPECT_THAT(ProblemWith("http_server_config: {http2: true}"), HasSubstr("HTTP/2 is not supported"));
  EXPECT_THAT(ProblemWith("http_server_config: {headers: {Server: x}}"), HasSubstr(R"(unknown key "Server")"));
  EXPECT_THAT(ProblemWith("http_server_config: {headers: {X-Frame-Options: x}}"), HasSubstr("deny, sameorigin"));
  EXPECT_THAT(ProblemWith(R"(http_server_config: {headers: {X-XSS-Protection: "1\nA: b"}})"), HasSubstr("one line"));
  EXPECT_THAT(ProblemWith("basic_auth_users: {a: hunter2}"),
              testing::AllOf(HasSubstr("expected a bcrypt hash"), testing::Not(HasSubstr("hunter2"))));
  EXPECT_THAT(ProblemWith("basic_auth_users: {a: }"), HasSubstr("basic_auth_users.a"));
}

TEST_F(WebConfiguration, BadTlsSettingsNameTheirCause) {
  WriteCertificate("a", "a");
  WriteCertificate("b", "b");
  EXPECT_EQ(ProblemWithTls("cipher_suites: [TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256, TLS_AES_128_GCM_SHA256]"), "none");
  EXPECT_THAT(ProblemWithTls("cipher_suites: [TLS_RSA_WITH_NULL_SHA]"), HasSubstr("not a known and secure"));
  EXPECT_THAT(ProblemWithTls("min_version: TLS10"), HasSubstr("expected one of TLS12, TLS13"));
  EXPECT_THAT(ProblemWithTls("min_version: TLS13\n  max_version: TLS12"), HasSubstr("is below min_version"));
  EXPECT_THAT(ProblemWithTls("client_ca_file: b.crt"), HasSubstr("has no effect without client_auth_type"));
  EXPECT_THAT(ProblemWithTls("client_auth_type: RequireAndVerifyClientCert"), HasSubstr("client_ca_file"));
  EXPECT_THAT(ProblemWithTls("client_allowed_sans: [x]"), HasSubstr("needs client_auth_type"));
  EXPECT_THAT(ProblemWithTls("cert: x"), HasSubstr("not both"));
  EXPECT_THAT(ProblemWith("tls_server_config: {min_version: TLS13}"), HasSubstr(R"("cert_file" is missing)"));

  const auto with_files = [&](const std::string& certificate, const std::string& key) {
    return ProblemWith("tls_server_config: {cert_file: " + certificate + ", key_file: " + key + "}");
  };
  EXPECT_THAT(with_files("a.crt", "b.key"), HasSubstr("b.key is not the key of the certificate"));
  EXPECT_THAT(with_files("a.key", "a.key"), HasSubstr("a.key holds no certificate"));
  EXPECT_THAT(with_files("a.crt", "a.crt"), HasSubstr("a.crt holds no private key"));
  EXPECT_THAT(with_files("a.crt", "gone.key"), HasSubstr("gone.key: No such file"));
  std::filesystem::resize_file(folder / "a.crt", 100);
  EXPECT_THAT(with_files("a.crt", "a.key"), HasSubstr("a.crt holds a damaged certificate"));
}

}  // namespace
}  // namespace tcid::http
