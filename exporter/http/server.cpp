#include "http/server.h"

#include <fmt/core.h>

#include <array>
#include <thread>

#include "http/connection_pool.h"
#include "http/http_codec.h"
#include "http/listener.h"
#include "http/live_web_config.h"
#include "logging/log.h"
#include "text/strings.h"

namespace tcid::http {
namespace {

constexpr char kTlsHandshakeRecord = 0x16;

// Leaves in `rest` what came after the head.
tl::expected<RequestHead, HttpError> ReceiveHead(Connection& connection, std::size_t limit, std::string& rest) {
  std::array<char, 4096> buffer;
  std::size_t searched = 0;
  while (rest.size() < limit) {
    const std::size_t count = connection.Read(std::span(buffer).first(std::min(buffer.size(), limit - rest.size())));
    if (count == 0) {
      return tl::unexpected(connection.timed_out()
                                ? HttpError{Refusal::kTimeout, 408, "the request did not arrive in time"}
                                : HttpError{Refusal::kMalformed, 400, "the request is cut short"});
    }
    rest.append(buffer.data(), count);
    if (const auto length = HeadLength(std::string_view(rest).substr(searched))) {
      auto head = ParseRequestHead(std::string_view(rest).substr(0, searched + *length));
      rest.erase(0, searched + *length);
      return head;
    }
    // The blank line may have begun in the last two bytes.
    searched = std::max<std::size_t>(rest.size(), 2) - 2;
  }
  return tl::unexpected(HttpError{Refusal::kHeadTooLarge, 431, fmt::format("the headers exceed {} bytes", limit)});
}

Response ErrorResponse(const HttpError& refused) {
  Response response = TextResponse(refused.status, refused.message);
  if (refused.status == 401) {
    response.headers = {{"WWW-Authenticate", R"(Basic realm="tcid_exporter", charset="UTF-8")"}};
  }
  if (refused.status == 405) response.headers = {{"Allow", "GET, HEAD, POST, DELETE"}};
  if (refused.status == 429) response.headers = {{"Retry-After", "1"}};
  return response;
}

void AddConfiguredHeaders(const WebConfig& web, Response& response) {
  for (const auto& header : web.headers) {
    std::erase_if(response.headers,
                  [&](const auto& own) { return text::Lowercase(own.first) == text::Lowercase(header.first); });
    response.headers.push_back(header);
  }
}

}  // namespace

class Server::Parts {
 public:
  explicit Parts(ServerOptions given)
      : options(std::move(given)),
        web_config(options.web_config_file),
        pool(options.limits, [this](Connection& connection) { Serve(connection); }) {}

  ~Parts() {
    if (listener) listener->Stop();
    pool.Stop();
    if (acceptor.joinable()) acceptor.join();
  }

  void AcceptUntilStopped() {
    while (const std::optional<int> socket = listener->Accept()) {
      if (!pool.Admit(*socket)) refusals.Add(Refusal::kBusy);
    }
  }

  const ServerOptions options;
  LiveWebConfig web_config;
  std::unique_ptr<Listener> listener;
  Handler handler;
  RefusalCounts refusals;
  ConnectionPool pool;  // After all that its threads use.
  std::thread acceptor;

 private:
  void Serve(Connection& connection) {
    const std::shared_ptr<const WebConfig> web = web_config.current();
    std::optional<HttpError> refused = AnswerRequest(connection, *web);
    if (connection.timed_out()) refused = HttpError{Refusal::kTimeout, 408, "the client is too slow"};
    if (connection.was_cut()) refused = HttpError{Refusal::kEvicted, 408, "the client stalled, and room was needed"};
    if (refused) {
      // Not a warning: on an open port, anyone could fill the log.
      logging::Debug("turned a client away: {}", refused->message);
      refusals.Add(refused->reason);
    }
    connection.Finish();
  }

  // Reads one request and answers it. Returns the server's own error, if it had one.
  std::optional<HttpError> AnswerRequest(Connection& connection, const WebConfig& web) {
    // A health check that only connects has done nothing wrong.
    const std::optional<char> first = connection.Peek();
    if (!first) return std::nullopt;

    Exchange exchange{.connection = connection};
    std::optional<HttpError> refused;
    if (web.tls && first != kTlsHandshakeRecord) {
      refused = {Refusal::kTls, 400, "this port speaks HTTPS"};
    } else if (!web.tls && first == kTlsHandshakeRecord) {
      refused = {Refusal::kTls, 400, "this port speaks plain HTTP"};
    } else if (const auto secured = web.tls ? connection.StartTls(web.tls->native()) : Result<void>(); !secured) {
      return HttpError{Refusal::kTls, 400, "the TLS handshake failed: " + secured.error().message};
    } else if (auto head = ReceiveHead(connection, options.limits.head_bytes, exchange.read_ahead)) {
      exchange.head = std::move(*head);
    } else {
      refused = std::move(head.error());
    }

    exchange.check = [&](Request& request) {
      if (refused || !web.passwords || (options.is_public && options.is_public(request))) return refused;
      request.user = UserOf(exchange.head.authorization);
      return web.passwords->Check(exchange.head.authorization);
    };
    exchange.streams_body = options.streams_body;
    exchange.answer = [&](const tl::expected<Request, HttpError>& request) {
      if (!request) refused = request.error();
      Response response = request ? Handle(*request) : ErrorResponse(*refused);
      std::erase(response.body, nullptr);
      AddConfiguredHeaders(web, response);
      pool.Hold(connection, response.body);
      return response;
    };
    RunExchange(exchange);
    pool.Hold(connection, {});
    return refused;
  }

  Response Handle(const Request& request) const {
    try {
      return handler(request);
    } catch (const std::exception& error) {
      logging::Error("cannot answer {} {}: {}", request.method, text::Abridge(request.path, 200), error.what());
      return TextResponse(500, "internal error; the exporter's log has the cause");
    }
  }
};

Server::Server(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Server::~Server() = default;

Result<std::unique_ptr<Server>> Server::Listen(ServerOptions options) {
  auto parts = std::make_unique<Parts>(std::move(options));
  if (const Result<void> loaded = parts->web_config.Load(); !loaded) return Fail(loaded.error());
  auto listener = Listener::Bind(parts->options.listen_address);
  if (!listener) return Fail(listener.error());
  parts->listener = std::move(*listener);
  return std::unique_ptr<Server>(new Server(std::move(parts)));
}

void Server::Start(Handler handler) {
  parts_->handler = std::move(handler);
  parts_->web_config.Follow(parts_->options.web_config_check_interval);
  parts_->acceptor = std::thread(&Parts::AcceptUntilStopped, parts_.get());
}

std::string Server::address() const { return parts_->listener->address(); }
bool Server::uses_tls() const { return parts_->web_config.current()->tls != nullptr; }
Result<void> Server::Reload() { return parts_->web_config.Load(); }
std::map<std::string, std::uint64_t> Server::Refusals() const { return parts_->refusals.ByName(); }

Result<void> CheckWebConfig(const std::filesystem::path& file) { return LiveWebConfig(file).Load(); }

}  // namespace tcid::http
