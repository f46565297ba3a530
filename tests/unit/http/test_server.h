#pragma once

#include <gtest/gtest.h>
#include <openssl/types.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "http/server.h"

namespace tcid::http {

enum class Wire { kPlain, kTls };

struct Answer {
  int status = 0;  // 0 if none came.
  std::string head;
  std::string body;
};

// A client that sends exactly what it is told to.
class RawClient {
 public:
  RawClient(const Server& server, Wire wire);
  RawClient(const RawClient&) = delete;
  RawClient& operator=(const RawClient&) = delete;
  ~RawClient();

  bool Send(std::string_view bytes);
  std::string Receive(std::size_t most);
  Answer ReadAnswer();             // Reads until the server closes.
  std::string ServerName() const;  // The common name in its certificate.

 private:
  int socket_;
  SSL* tls_ = nullptr;
};

// A server on a free loopback port, with a folder for its web configuration.
class ServerTest : public testing::Test {
 protected:
  ServerTest();
  ~ServerTest() override;

  void WriteFile(const std::string& name, std::string_view content) const;
  // Writes a self-signed NAME.crt and its NAME.key.
  void WriteCertificate(const std::string& name, const std::string& common_name) const;

  // `web_config` is added to what `wire` needs.
  void Start(Wire wire, const std::string& web_config = "");
  std::unique_ptr<RawClient> Connect() const { return std::make_unique<RawClient>(*server, wire_); }
  Answer Ask(std::string_view request) const;
  Answer Get(const std::string& target, const std::string& headers = "") const;

  static bool Eventually(const std::function<bool()>& condition);
  bool EventuallyRefused(const std::string& reason, std::uint64_t count = 1) const;

  const std::filesystem::path folder;
  ServerOptions options{.listen_address = "127.0.0.1:0"};
  Handler handler;  // By default, answers with the method, the path and the body, divided by spaces.
  std::unique_ptr<Server> server;

 private:
  Wire wire_ = Wire::kPlain;
};

}  // namespace tcid::http
