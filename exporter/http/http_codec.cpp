#include "http/http_codec.h"

#include <fmt/core.h>
#include <httplib.h>

#include <limits>
#include <utility>

namespace tcid::http {
namespace {

// Gives the library a head that has been checked and then a bounded part of what the client sends.
class CheckedStream : public httplib::Stream {
 public:
  explicit CheckedStream(const Exchange& exchange)
      : connection_(exchange.connection), buffer_(FormatRequestHead(exchange.head) + exchange.read_ahead) {}

  bool over_limit() const { return without_content_ > kMaxFramingBytes; }
  void NoteContent() { without_content_ = 0; }
  // Newer versions of the library would wait for the rest of a body that was refused.
  void EndInput() { ended_ = true; }

  ssize_t read(char* data, std::size_t size) override {
    if (ended_ || (position_ == buffer_.size() && !Refill())) return -1;
    const std::size_t count = buffer_.copy(data, size, position_);
    position_ += count;
    return static_cast<ssize_t>(count);
  }

  ssize_t write(const char* data, std::size_t size) override {
    return connection_.Write({data, size}) ? static_cast<ssize_t>(size) : -1;
  }

  // Reads and writes do their own waiting.
  bool is_readable() const override { return true; }
#ifdef CPPHTTPLIB_VERSION_NUM
  bool wait_readable() const override { return true; }
  bool wait_writable() const override { return true; }
  time_t duration() const override { return 0; }
#else
  bool is_writable() const override { return true; }
#endif
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  socket_t socket() const override { return INVALID_SOCKET; }

 private:
  // Bounds the lines between the chunks of a body, which the library would otherwise buffer without end.
  static constexpr std::size_t kMaxFramingBytes = 64 << 10;

  bool Refill() {
    buffer_.resize(16 << 10);
    buffer_.resize(connection_.Read(buffer_));
    position_ = 0;
    without_content_ += buffer_.size();
    return !buffer_.empty() && !over_limit();
  }

  Connection& connection_;
  std::string buffer_;
  std::size_t position_ = 0;
  std::size_t without_content_ = 0;  // Bytes received since the library last gave out some of the body.
  bool ended_ = false;
};

// A provider with a length is the one kind of body that the library neither copies nor compresses.
void SetSizedBody(httplib::Response& out, Response response) {
  std::size_t length = 0;
  for (const auto& part : response.body) length += part->size();
  if (length == 0) {
    out.set_header("Content-Type", response.content_type);
    return;
  }
  out.set_content_provider(
      length, response.content_type,
      [body = std::move(response.body)](std::size_t offset, std::size_t /*length*/, httplib::DataSink& sink) {
        for (const auto& part : body) {
          if (offset < part->size()) return sink.write(part->data() + offset, part->size() - offset);
          offset -= part->size();
        }
        return false;
      });
}

// The state of one exchange between the library's callbacks.
class RequestContext : private StreamedBody {
 public:
  explicit RequestContext(const Exchange& exchange) : exchange_(exchange), stream_(exchange) {}

  httplib::Stream& stream() { return stream_; }

  void TakeTarget(httplib::Request& decoded) {
    request_.method = exchange_.head.method == "HEAD" ? "GET" : exchange_.head.method;
    // The library routes with std::regex, which recurses on every character. It gets one route, and no long path.
    request_.path = std::exchange(decoded.path, "/");
    request_.query.insert(decoded.params.begin(), decoded.params.end());
    request_.authorization = exchange_.head.authorization;
    request_.sender = exchange_.head.sender;
    request_.accepts_gzip = exchange_.head.accepts_gzip;
  }

  void Answer(const httplib::ContentReader* body, httplib::Response& out) {
    std::optional<HttpError> refused = exchange_.check(request_);
    body_ = body;
    if (!refused && body != nullptr) {
      if (exchange_.streams_body && exchange_.streams_body(request_.path)) {
        request_.streamed_body = this;
      } else {
        refused = ReadBody(kMaxRequestBodyBytes, [this](std::string_view part) {
          request_.body += part;
          return true;
        });
      }
    }
    Response response = refused ? exchange_.answer(tl::unexpected(*refused)) : exchange_.answer(std::move(request_));
    stream_.EndInput();
    out.status = response.status;
    for (const auto& [name, value] : response.headers) out.set_header(name, value);
    // Unless told otherwise, the library promises ranges in its answer to HEAD.
    if (exchange_.head.method == "HEAD") out.set_header("Accept-Ranges", "none");
    SetSizedBody(out, std::move(response));
    exchange_.connection.BeginResponse();
  }

 private:
  std::optional<HttpError> Read(std::uint64_t most_bytes, const Sink& sink) override {
    exchange_.connection.BeginStreamedBody();
    return ReadBody(most_bytes, sink);
  }

  std::optional<HttpError> ReadBody(std::uint64_t most_bytes, const Sink& sink) {
    const HttpError too_large{Refusal::kBodyTooLarge, 413, fmt::format("the body is larger than {} bytes", most_bytes)};
    if (exchange_.head.content_length > most_bytes) return too_large;
    if (exchange_.head.expects_continue) exchange_.connection.Write("HTTP/1.1 100 Continue\r\n\r\n");
    std::uint64_t size = 0;
    const bool whole = (*body_)([&](const char* data, std::size_t count) {
      stream_.NoteContent();
      size += count;
      return size <= most_bytes && sink({data, count});
    });
    if (size > most_bytes || stream_.over_limit()) return too_large;
    if (exchange_.connection.timed_out()) return HttpError{Refusal::kTimeout, 408, "the body did not arrive in time"};
    if (!whole) return HttpError{Refusal::kMalformed, 400, "the body is cut short, or its chunks are malformed"};
    return std::nullopt;
  }

  const Exchange& exchange_;
  CheckedStream stream_;
  Request request_;
  const httplib::ContentReader* body_ = nullptr;
};

// A server with no socket, for one request. Its one route leads to that request's context.
class OneRequestServer : private httplib::Server {
 public:
  void Run(const Exchange& exchange) {
    RequestContext context(exchange);
    if (exchange.head.method == "POST") {
      Post("/", [&context](const httplib::Request&, httplib::Response& out, const httplib::ContentReader& body) {
        context.Answer(&body, out);
      });
    } else {
      Get("/", [&context](const httplib::Request&, httplib::Response& out) { context.Answer(nullptr, out); });
    }
    set_payload_max_length(std::numeric_limits<std::size_t>::max());  // ReadBody has the limit.
    // By default the exception's message is sent to the client.
    set_exception_handler(
        [](const httplib::Request&, httplib::Response& out, const std::exception_ptr&) { out.status = 500; });
    // Without a listening socket the library believes that it is shutting down, and sends no body. It never uses this.
    svr_sock_ = std::numeric_limits<socket_t>::max();

    const auto take_target = [&context](httplib::Request& decoded) { context.TakeTarget(decoded); };
    bool closed = false;
#ifdef CPPHTTPLIB_VERSION_NUM
    process_request(context.stream(), "", 0, "", 0, /*close_connection=*/true, closed, take_target);
#else
    process_request(context.stream(), /*close_connection=*/true, closed, take_target);
#endif
  }
};

}  // namespace

void RunExchange(const Exchange& exchange) { OneRequestServer().Run(exchange); }

}  // namespace tcid::http
