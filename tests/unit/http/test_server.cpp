#include "http/test_server.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <thread>

namespace tcid::http {
namespace {

std::filesystem::path NewServerFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "tcid-server-XXXXXX";
  return mkdtemp(pattern.data());
}

}  // namespace

RawClient::RawClient(const Server& server, Wire wire) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
  std::signal(SIGPIPE, SIG_IGN);
  const timeval give_up{.tv_sec = 30};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &give_up, sizeof give_up);
  setsockopt(socket_, SOL_SOCKET, SO_SNDTIMEO, &give_up, sizeof give_up);
  const int on = 1;
  setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);

  const std::string address = server.address();
  const sockaddr_in peer{.sin_family = AF_INET,
                         .sin_port = htons(std::stoi(address.substr(address.rfind(':') + 1))),
                         .sin_addr = {htonl(INADDR_LOOPBACK)}};
  EXPECT_EQ(connect(socket_, reinterpret_cast<const sockaddr*>(&peer), sizeof peer), 0);
  if (wire == Wire::kPlain) return;

  static SSL_CTX* const kContext = SSL_CTX_new(TLS_client_method());
  tls_ = SSL_new(kContext);
  SSL_set_fd(tls_, socket_);
  SSL_connect(tls_);
}

RawClient::~RawClient() {
  SSL_free(tls_);
  close(socket_);
}

bool RawClient::Send(std::string_view bytes) {
  const ssize_t sent = tls_ != nullptr ? SSL_write(tls_, bytes.data(), static_cast<int>(bytes.size()))
                                       : send(socket_, bytes.data(), bytes.size(), 0);
  return sent == std::ssize(bytes);
}

std::string RawClient::Receive(std::size_t most) {
  std::string bytes(most, '\0');
  const ssize_t count =
      tls_ != nullptr ? SSL_read(tls_, bytes.data(), static_cast<int>(most)) : recv(socket_, bytes.data(), most, 0);
  bytes.resize(std::max<ssize_t>(count, 0));
  return bytes;
}

Answer RawClient::ReadAnswer() {
  std::string all;
  for (std::string more; !(more = Receive(64 << 10)).empty();) all += more;
  const std::size_t blank = all.find("\r\n\r\n");
  if (!all.starts_with("HTTP/1.1 ") || blank == std::string::npos) return {};
  return {.status = std::stoi(all.substr(9, 3)), .head = all.substr(0, blank + 2), .body = all.substr(blank + 4)};
}

std::string RawClient::ServerName() const {
  std::array<char, 64> name{};
  X509_NAME_get_text_by_NID(X509_get_subject_name(SSL_get0_peer_certificate(tls_)), NID_commonName, name.data(),
                            name.size());
  return name.data();
}

ServerTest::ServerTest()
    : folder(NewServerFolder()), handler([](const Request& request) {
        return Response{.body = {Share(request.method + " " + request.path + " "), Share(request.body)}};
      }) {}

ServerTest::~ServerTest() {
  server.reset();
  std::filesystem::remove_all(folder);
}

void ServerTest::WriteFile(const std::string& name, std::string_view content) const {
  std::ofstream(folder / "partial") << content;
  std::filesystem::rename(folder / "partial", folder / name);
}

void ServerTest::WriteCertificate(const std::string& name, const std::string& common_name) const {
  EVP_PKEY* key = EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256");
  X509* certificate = X509_new();
  X509_gmtime_adj(X509_getm_notBefore(certificate), 0);
  X509_gmtime_adj(X509_getm_notAfter(certificate), 3600);
  X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>(common_name.c_str()), -1, -1, 0);
  X509_set_issuer_name(certificate, X509_get_subject_name(certificate));
  X509_set_pubkey(certificate, key);
  X509_sign(certificate, key, EVP_sha256());

  BIO* file = BIO_new_file((folder / (name + ".crt")).c_str(), "w");
  PEM_write_bio_X509(file, certificate);
  BIO_free(file);
  file = BIO_new_file((folder / (name + ".key")).c_str(), "w");
  PEM_write_bio_PrivateKey(file, key, nullptr, nullptr, 0, nullptr, nullptr);
  BIO_free(file);
  X509_free(certificate);
  EVP_PKEY_free(key);
}

void ServerTest::Start(Wire wire, const std::string& web_config) {
  wire_ = wire;
  WriteCertificate("server", "first");
  const std::string tls = "tls_server_config: {cert_file: server.crt, key_file: server.key}\n";
  WriteFile("web.yml", (wire == Wire::kTls ? tls : "") + web_config);
  options.web_config_file = folder / "web.yml";

  auto listening = Server::Listen(options);
  if (!listening) throw std::runtime_error(listening.error().message);
  server = std::move(*listening);
  server->Start(handler);
}

Answer ServerTest::Ask(std::string_view request) const {
  const auto client = Connect();
  client->Send(request);
  return client->ReadAnswer();
}

Answer ServerTest::Get(const std::string& target, const std::string& headers) const {
  return Ask("GET " + target + " HTTP/1.1\r\nHost: test\r\n" + headers + "\r\n");
}

bool ServerTest::Eventually(const std::function<bool()>& condition) {
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > give_up) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

bool ServerTest::EventuallyRefused(const std::string& reason, std::uint64_t count) const {
  return Eventually([&] { return server->Refusals().at(reason) >= count; });
}

}  // namespace tcid::http
