#include "sources/hub/transport.h"

#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <new>
#include <optional>
#include <system_error>
#include <utility>

#include "results/drop.h"
#include "text/dates.h"

namespace tcid::sources::hub {
namespace {

constexpr std::size_t kMostHeaderBytes = 256 << 10;
constexpr std::size_t kMostErrorBytes = 1 << 20;
// Without a floor, a server that drips bytes would hold a source for ever.
constexpr std::size_t kSlowestBytesPerMillisecond = 16;

// One response as it arrives.
class Download {
 public:
  using Clock = std::chrono::steady_clock;

  Download(CURL* easy, BodySize size, Duration timeout) : easy_(easy), size_(size), timeout_(timeout) {}

  static std::size_t OnHeader(char* data, std::size_t /*one*/, std::size_t count, void* self) {
    return static_cast<Download*>(self)->TakeHeader({data, count}) ? count : 0;
  }

  static std::size_t OnBody(char* data, std::size_t /*one*/, std::size_t count, void* self) {
    return static_cast<Download*>(self)->TakeBody({data, count}) ? count : 0;
  }

  Duration TimeLeft() const {
    const auto too_slow = start_ + Duration(body_bytes_ / kSlowestBytesPerMillisecond);
    return std::chrono::ceil<Duration>(std::min(last_heard_, too_slow) + timeout_ - Clock::now());
  }

  Result<Response> Finish(CURLcode code) && {
    if (!refusal_.empty()) return Fail(Fault::kUnavailable, refusal_);
    if (code != CURLE_OK) return Describe(code);
    response_.status = Status();
    if (response_.status == 200 && size_.exact && body_bytes_ != size_.most) {
      return Fail(Fault::kUnavailable, fmt::format("got {} of the {} bytes listed", body_bytes_, size_.most));
    }
    return std::move(response_);
  }

 private:
  int Number(CURLINFO what) const {
    long number = 0;  // NOLINT(google-runtime-int): libcurl's type.
    curl_easy_getinfo(easy_, what, &number);
    return static_cast<int>(number);
  }

  int Status() const { return Number(CURLINFO_RESPONSE_CODE); }

  // libcurl's detailed messages are left unused, because some quote an address or a proxy's password.
  tl::unexpected<Error> Describe(CURLcode code) const {
    if (code == CURLE_PARTIAL_FILE) {
      return Fail(Fault::kUnavailable, fmt::format("the answer was cut short after {} bytes", body_bytes_));
    }
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE) {
      return Fail(Fault::kMalformed,
                  "the certificate cannot be verified; SSL_CERT_FILE names the authorities to trust");
    }
    if (const int status = Number(CURLINFO_HTTP_CONNECTCODE); status >= 300) {
      return Fail(status >= 500 ? Fault::kUnavailable : Fault::kMalformed,
                  fmt::format("the proxy refused the connection with HTTP {}", status));
    }
    const int error = Number(CURLINFO_OS_ERRNO);
    if (code != CURLE_COULDNT_CONNECT || error == 0) return Fail(Fault::kUnavailable, curl_easy_strerror(code));
    return Fail(Fault::kUnavailable, "cannot connect: " + std::generic_category().message(error));
  }

  bool TakeHeader(std::string_view line) {
    last_heard_ = Clock::now();
    header_bytes_ += line.size();
    if (header_bytes_ > kMostHeaderBytes) return Refuse("the answer's headers are", kMostHeaderBytes);
    response_.headers.AddLine(line);
    return true;
  }

  bool TakeBody(std::string_view bytes) {
    last_heard_ = Clock::now();
    body_bytes_ += bytes.size();
    if (Status() != 200) return body_bytes_ <= kMostErrorBytes || Refuse("an error page is", kMostErrorBytes);
    if (body_bytes_ > size_.most) return Refuse("the answer is", size_.most);
    if (size_.exact) response_.body.reserve(size_.most + kDropPadding);
    response_.body += bytes;
    return true;
  }

  bool Refuse(std::string_view subject, std::size_t limit) {
    refusal_ = fmt::format("{} longer than the {} bytes expected", subject, limit);
    return false;
  }

  CURL* easy_;
  BodySize size_;
  Duration timeout_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_heard_ = start_;
  std::size_t header_bytes_ = 0;
  std::size_t body_bytes_ = 0;
  Response response_;
  std::string refusal_;
};

void SetCommonOptions(CURL* easy) {
  curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(easy, CURLOPT_USERAGENT, "tcid_exporter");
  curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "gzip");
  curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);  // Or a stop would wait for a name lookup that hangs.
  curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, &Download::OnHeader);
  curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, &Download::OnBody);
  for (const char* variable : {"SSL_CERT_FILE", "CURL_CA_BUNDLE"}) {
    const char* file = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets the environment.
    if (file != nullptr && *file != '\0') curl_easy_setopt(easy, CURLOPT_CAINFO, file);
  }
}

}  // namespace

// The open connections of one thread at a time. A multi handle, because only that can be woken for a stop.
class Transport::Channel {
 public:
  Channel() {
    if (!multi_ || !easy_) throw std::bad_alloc();
    SetCommonOptions(easy_.get());
  }

  Result<Response> Get(const Url& url, const std::string& token, BodySize size, Duration timeout,
                       const std::stop_token& stop) {
    Download download(easy_.get(), size, timeout);
    const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
        token.empty() ? nullptr : curl_slist_append(nullptr, ("Authorization: Bearer " + token).c_str()),
        curl_slist_free_all);
    curl_easy_setopt(easy_.get(), CURLOPT_URL, url.Whole().c_str());
    curl_easy_setopt(easy_.get(), CURLOPT_HTTPHEADER, headers.get());
    curl_easy_setopt(easy_.get(), CURLOPT_HEADERDATA, &download);
    curl_easy_setopt(easy_.get(), CURLOPT_WRITEDATA, &download);

    curl_multi_add_handle(multi_.get(), easy_.get());
    const std::optional<CURLcode> code = Run(download, stop);
    curl_multi_remove_handle(multi_.get(), easy_.get());

    if (code) return std::move(download).Finish(*code);
    if (stop.stop_requested()) return Fail(Fault::kUnavailable, "stopped");
    return Fail(Fault::kUnavailable, fmt::format("timed out (hub.timeout is {})", text::FormatDuration(timeout)));
  }

 private:
  // Empty after a stop or a time-out.
  std::optional<CURLcode> Run(const Download& download, const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { curl_multi_wakeup(multi_.get()); });
    while (!stop.stop_requested()) {
      int count = 0;
      if (curl_multi_perform(multi_.get(), &count) != CURLM_OK) return CURLE_FAILED_INIT;
      if (const CURLMsg* done = curl_multi_info_read(multi_.get(), &count)) return done->data.result;
      const Duration left = std::min<Duration>(download.TimeLeft(), std::chrono::seconds(1));
      if (left <= Duration::zero()) break;
      curl_multi_poll(multi_.get(), nullptr, 0, static_cast<int>(left.count()), nullptr);
    }
    return std::nullopt;
  }

  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_multi_init(), curl_multi_cleanup};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
};

Transport::Transport(Duration timeout) : timeout_(timeout) {}

Transport::~Transport() = default;

Result<Response> Transport::Get(const Url& url, const std::string& token, BodySize size, const std::stop_token& stop) {
  static const CURLcode kStarted = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (kStarted != CURLE_OK) return Fail(Fault::kUnavailable, curl_easy_strerror(kStarted));

  std::unique_ptr<Channel> channel = Borrow();
  Result<Response> response = channel->Get(url, token, size, timeout_, stop);
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(channel));
  return response;
}

std::unique_ptr<Transport::Channel> Transport::Borrow() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return std::make_unique<Channel>();
  std::unique_ptr<Channel> channel = std::move(idle_.back());
  idle_.pop_back();
  return channel;
}

}  // namespace tcid::sources::hub
