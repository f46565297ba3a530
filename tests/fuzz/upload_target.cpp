#include <fmt/core.h>

#include <cstdio>
#include <memory>
#include <string>

#include "history/timeline_builder.h"
#include "invariants.h"
#include "logging/log.h"
#include "targets.h"
#include "text/strings.h"
#include "web/upload/upload_route.h"

namespace tcid::fuzz {
namespace {

class BodyInMemory : public http::StreamedBody {
 public:
  explicit BodyInMemory(std::string_view bytes) : bytes_(bytes) {}

  std::optional<http::HttpError> Read(std::uint64_t most_bytes, const Sink& sink) override {
    if (bytes_.size() > most_bytes) return http::HttpError{http::Refusal::kBodyTooLarge, 413, "too large"};
    Require(sink(bytes_), "the body can be kept");
    return std::nullopt;
  }

 private:
  std::string_view bytes_;
};

std::shared_ptr<const config::Config> ConfigWithUploads() {
  logging::Configure(logging::Level::kError, logging::Format::kLogfmt);
  std::FILE* token = std::tmpfile();  // Stays open, since it has no other name.
  Require(token != nullptr && std::fputs("secret", token) >= 0 && std::fflush(token) == 0, "the token can be written");
  config::Config config{.sources = {{.name = "upload"}}};
  config.sources[0].upload =
      config::Upload{.token_file = fmt::format("/proc/self/fd/{}", fileno(token)), .max_suites = 3};
  config.scanning.limits.file_size = 2000;
  return std::make_shared<const config::Config>(std::move(config));
}

// `upload` is a query that is not encoded, a newline, and the body.
int StatusOfUpload(std::string_view upload, web::UploadRoute& route) {
  const auto [query, bytes] = Cut(upload, "\n");
  BodyInMemory body(bytes);
  http::Request request{.method = "POST", .authorization = "Bearer secret", .streamed_body = &body};
  for (const std::string_view parameter : text::Split(query, '&')) request.query.emplace(Cut(parameter, "="));
  const http::Response response = route.Handle(request);
  RequireUtf8(*response.body.at(0), "the answer");
  return response.status;
}

}  // namespace

// Several uploads to an empty store, divided by lines of "====".
void Upload(std::string_view input) {
  static const std::shared_ptr<const config::Config> kConfig = ConfigWithUploads();
  const std::unique_ptr<store::Store> store = store::Store::InMemory();
  store->Register(kConfig->sources, Now());
  web::UploadRoute route(
      *store, {.on_write = [](const config::Source&, int) {}, .spool_folder = std::filesystem::temp_directory_path()});
  route.Configure(kConfig);
  while (!input.empty()) {
    const auto [upload, rest] = Cut(input, "\n====\n");
    input = rest;
    const std::int64_t before = store->LastVersion();
    const int status = StatusOfUpload(upload, route);
    Require(status == 200 || status == 201 || status == 401 || status == 413 || status == 422,
            "a refusal blames the client");
    const std::int64_t after = store->LastVersion();
    Require(status == 201 || after == before, "only 201 changes the results");
    Require(StatusOfUpload(upload, route) == (status == 201 ? 200 : status), "a repeat is known as one");
    Require(store->LastVersion() == after, "a repeat changes nothing");
  }
  history::TimelineBuilder builder(*store, history::TimelineBuilder::Role::kOneShot);
  const auto timeline = builder.Build(kConfig, {}, Now());
  if (!timeline) return;
  for (const history::Stream& stream : timeline->streams) RequireUtf8(stream.id.hardware + stream.id.suite, "a label");
}

}  // namespace tcid::fuzz
