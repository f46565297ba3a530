#include "sources/net/transport.h"

#include <curl/curl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <initializer_list>
#include <new>
#include <optional>
#include <sstream>
#include <utility>

#include "sources/net/transfer.h"
#include "text/dates.h"

namespace tcid::sources::net {
namespace {

// libcurl knows only where the distribution that built it keeps the authorities, and the archive runs on others too.
void TrustTheHostsAuthorities(CURL* easy) {
  char* built_in = nullptr;
  curl_easy_getinfo(easy, CURLINFO_CAINFO, &built_in);
  for (const char* file :
       std::initializer_list<const char*>{built_in,
                                          "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora and Red Hat
                                          "/etc/ssl/ca-bundle.pem",                             // SUSE
                                          "/etc/ssl/cert.pem"}) {
    if (file == nullptr || access(file, R_OK) != 0) continue;
    curl_easy_setopt(easy, CURLOPT_CAINFO, file);
    return;
  }
}

void SetCommonOptions(CURL* easy) {
  curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(easy, CURLOPT_USERAGENT, "tcid_exporter");
  curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "gzip");
  curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);  // Or a stop would wait for a name lookup that hangs.
  TrustTheHostsAuthorities(easy);
  for (const char* variable : {"SSL_CERT_FILE", "CURL_CA_BUNDLE"}) {
    const char* file = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets the environment.
    if (file != nullptr && *file != '\0') curl_easy_setopt(easy, CURLOPT_CAINFO, file);
  }
}

void SetTlsOptions(CURL* easy, const Tls& tls) {
  if (!tls.ca_file.empty()) curl_easy_setopt(easy, CURLOPT_CAINFO, tls.ca_file.c_str());
  if (!tls.cert_file.empty()) curl_easy_setopt(easy, CURLOPT_SSLCERT, tls.cert_file.c_str());
  if (!tls.key_file.empty()) curl_easy_setopt(easy, CURLOPT_SSLKEY, tls.key_file.c_str());
}

using HeaderList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

HeaderList ListHeaders(const Request& request) {
  curl_slist* list = nullptr;
  for (const std::string& line : request.headers) list = curl_slist_append(list, line.c_str());
  if (!request.token.empty()) list = curl_slist_append(list, ("Authorization: Bearer " + request.token).c_str());
  if (!request.json.empty()) list = curl_slist_append(list, "Content-Type: application/json");
  if (!request.body.empty()) list = curl_slist_append(list, "Content-Type: application/octet-stream");
  return {list, curl_slist_free_all};
}

}  // namespace

// The open connections of one thread at a time. A multi handle, because only that can be woken for a stop.
class Transport::Channel {
 public:
  explicit Channel(const Tls& tls) {
    if (!multi_ || !easy_) throw std::bad_alloc();
    SetCommonOptions(easy_.get());
    SetTlsOptions(easy_.get(), tls);
  }

  Result<Response> Send(const Request& request, const Timeout& timeout, const std::stop_token& stop) {
    Transfer transfer(easy_.get(), request.answer, timeout.length);
    if (const auto attached = request.body.empty() ? Result<void>() : transfer.Attach(request.body); !attached) {
      return Fail(attached.error());
    }
    if (!request.json.empty())
      transfer.Attach(std::make_unique<std::istringstream>(request.json), std::ssize(request.json));
    const HeaderList headers = ListHeaders(request);
    curl_easy_setopt(easy_.get(), CURLOPT_URL, request.url.Whole().c_str());
    curl_easy_setopt(easy_.get(), CURLOPT_HTTPHEADER, headers.get());

    curl_multi_add_handle(multi_.get(), easy_.get());
    const std::optional<CURLcode> code = Run(transfer, stop);
    curl_multi_remove_handle(multi_.get(), easy_.get());

    if (code) return std::move(transfer).Finish(*code);
    if (stop.stop_requested()) return Fail(Fault::kUnavailable, "stopped");
    const std::string length = text::FormatDuration(timeout.length);
    return Fail(Fault::kUnavailable, timeout.setting.empty()
                                         ? "timed out after " + length
                                         : fmt::format("timed out ({} is {})", timeout.setting, length));
  }

 private:
  // Empty after a stop or a time-out.
  std::optional<CURLcode> Run(const Transfer& transfer, const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { curl_multi_wakeup(multi_.get()); });
    while (!stop.stop_requested()) {
      int count = 0;
      if (curl_multi_perform(multi_.get(), &count) != CURLM_OK) return CURLE_FAILED_INIT;
      if (const CURLMsg* done = curl_multi_info_read(multi_.get(), &count)) return done->data.result;
      const Duration left = std::min<Duration>(transfer.TimeLeft(), std::chrono::seconds(1));
      if (left <= Duration::zero()) break;
      curl_multi_poll(multi_.get(), nullptr, 0, static_cast<int>(left.count()), nullptr);
    }
    return std::nullopt;
  }

  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_multi_init(), curl_multi_cleanup};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
};

Transport::Transport(Timeout timeout, Tls tls) : timeout_(std::move(timeout)), tls_(std::move(tls)) {}

Transport::~Transport() = default;

Result<Response> Transport::Send(const Request& request, const std::stop_token& stop) {
  static const CURLcode kStarted = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (kStarted != CURLE_OK) return Fail(Fault::kUnavailable, curl_easy_strerror(kStarted));

  std::unique_ptr<Channel> channel = Borrow();
  Result<Response> response = channel->Send(request, timeout_, stop);
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(channel));
  return response;
}

std::unique_ptr<Transport::Channel> Transport::Borrow() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return std::make_unique<Channel>(tls_);
  std::unique_ptr<Channel> channel = std::move(idle_.back());
  idle_.pop_back();
  return channel;
}

}  // namespace tcid::sources::net
