#include "web/upload/upload_route.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "http/passwords.h"
#include "ingest/upload/refusals.h"
#include "ingest/upload/upload_importer.h"
#include "ingest/upload/upload_paths.h"
#include "ingest/upload/upload_reader.h"
#include "logging/log.h"
#include "metrics/family.h"
#include "sources/upload/upload_source.h"
#include "text/dates.h"
#include "text/encoding.h"
#include "views/site/site.h"
#include "web/upload/parameters.h"
#include "web/upload/receipt.h"

namespace tcid::web {
namespace {

using UploadSources = std::vector<const config::Source*>;

UploadSources UploadSourcesOf(const config::Config& config) {
  UploadSources found;
  for (const config::Source& source : config.sources) {
    if (source.upload) found.push_back(&source);
  }
  return found;
}

std::string QueryValue(const http::Request& request, const std::string& name) {
  const auto found = request.query.find(name);
  return found == request.query.end() ? "" : found->second;
}

// The token files are read for each request, so a new token holds at once. Sources may share one.
UploadSources SourcesThatAccept(const http::Request& request, UploadSources all) {
  const std::string named = QueryValue(request, "source");
  std::erase_if(all, [&](const config::Source* source) {
    if (!named.empty() && source->name != named) return true;
    const auto tokens = sources::ReadTokens(source->upload.value().token_file);
    return !tokens || !http::HasBearerToken(request.authorization, *tokens);
  });
  // A source that names the hardware goes before one that takes any.
  const std::string hardware = QueryValue(request, "hardware");
  for (const std::string& wanted : {hardware, std::string()}) {
    const auto differs = [&wanted](const config::Source* source) { return source->hardware != wanted; };
    if (!std::ranges::all_of(all, differs)) std::erase_if(all, differs);
  }
  return all;
}

http::Response UploadRefusal(int status, const std::string& message) {
  views::Reply reply = views::JsonError({status, text::Printable(message)});
  http::Response response{
      .status = status, .content_type = std::string(reply.content_type), .body = {http::Share(std::move(reply.body))}};
  if (status == 401) response.headers.emplace_back("WWW-Authenticate", R"(Bearer realm="tcid_exporter")");
  if (status == 429 || status == 503) response.headers.emplace_back("Retry-After", "5");
  return response;
}

http::Response UploadNotStored(const config::Source& source, const std::string& cause) {
  logging::Warn("source {}: an upload was not stored: {}", source.name, cause);
  return UploadRefusal(503, "not stored: " + cause);
}

Error OfFile(const Error& problem, const StatedPlace& upload) {
  return {problem.fault, fmt::format("{}: {}", upload.name, problem.message)};
}

Result<void> DescribeUpload(const http::Request& request, const config::Config& config, const config::Source& source,
                            ingest::Upload& upload) {
  Result<void> read = ReadUploadParameters(request.query, Now(), upload);
  if (upload.hardware.empty()) upload.hardware = source.hardware;
  config.redactor.Mask(upload.job_url);
  // Such as main, in a project whose default branch is develop.
  const bool is_another_branch =
      upload.default_branch.empty()
          ? !source.branches.stated_defaults.empty() && !source.branches.stated_defaults.contains(upload.branch)
          : upload.branch != upload.default_branch;
  const bool only_seems_default = source.branches.tracked.empty() && !upload.branch.empty() && is_another_branch &&
                                  source.branches.IsDefault(upload.branch);
  if (only_seems_default) upload.branch.insert(0, "heads/");
  if (!read) {
    config.redactor.Mask(read.error().message);  // It quotes the value.
    return read;
  }
  if (upload.hardware.empty())
    return Fail(Fault::kMalformed, "the parameter hardware is needed: any name, such as linux");
  if (!source.hardware.empty() && upload.hardware != source.hardware) {
    return Fail(Fault::kMalformed, fmt::format("this token is for the hardware {} alone", source.hardware));
  }
  if (config.retention > Duration(0) && upload.time && *upload.time < Midnight(Now() - config.retention)) {
    return Fail(Fault::kMalformed, fmt::format("time is past the retention of {}, so the run would be removed at once",
                                               text::FormatDuration(config.retention)));
  }
  return {};
}

}  // namespace

UploadRoute::UploadRoute(store::Store& store, Options options)
    : store_(store), options_(std::move(options)), last_success_(store.LastUploads()) {}

void UploadRoute::Configure(std::shared_ptr<const config::Config> config) {
  const std::scoped_lock lock(mutex_);
  config_ = std::move(config);
}

std::shared_ptr<const config::Config> UploadRoute::ConfigInForce() const {
  const std::scoped_lock lock(mutex_);
  return config_;
}

http::Response UploadRoute::Handle(const http::Request& request) {
  const std::shared_ptr<const config::Config> config = ConfigInForce();
  const UploadSources all = UploadSourcesOf(*config);
  if (all.empty()) return UploadRefusal(404, "uploads are off: no source in the configuration has the key upload");

  const UploadSources accepting = SourcesThatAccept(request, all);
  const UploadSources& candidates = accepting.empty() ? all : accepting;
  const config::Source& source = *candidates.front();
  http::Response response;
  if (accepting.empty()) {
    response = UploadRefusal(401, "a valid token is needed, as in: Authorization: Bearer TOKEN");
  } else if (accepting.size() > 1) {
    response = UploadRefusal(422, "several sources have this token; choose one with the parameter source");
  } else {
    try {
      response = Receive(request, *config, source);
    } catch (const store::StoreError& error) {
      response = UploadNotStored(source, error.what());
    }
  }
  const std::scoped_lock lock(mutex_);
  ++answers_[{candidates.size() == 1 ? source.name : "", response.status}];
  if (response.status < 300) last_success_[source.StoreKey()] = Now();
  return response;
}

http::Response UploadRoute::Receive(const http::Request& request, const config::Config& config,
                                    const config::Source& source) {
  const config::Limits& limits = config.scanning.limits;
  ingest::Upload upload;
  if (const auto read = DescribeUpload(request, config, source, upload); !read)
    return Refuse(422, read.error(), upload, source);
  const UploadQueue::Turn turn = queue_.Wait();
  if (!turn) return UploadRefusal(429, "too many uploads at once; try again shortly");

  const auto spool = ingest::Spool::Create(options_.spool_folder);
  if (!spool) return UploadNotStored(source, spool.error().message);
  Result<void> kept;
  const std::optional<http::HttpError> unread = request.streamed_body->Read(
      limits.file_size, [&](std::string_view part) { return (kept = (*spool)->Append(part)).has_value(); });
  if (!kept) return UploadNotStored(source, kept.error().message);
  if (unread && unread->status == 413) {
    return Reject(413, {Fault::kOverLimit, unread->message + " (limits.file_size)"}, upload, source);
  }
  if (unread) return UploadRefusal(unread->status, unread->message);

  const auto texts_kept = store_.KeepTexts();
  auto files = ingest::ReadUpload(**spool, upload, source, limits, store_);
  if (!files && files.error().fault == Fault::kUnavailable) return UploadNotStored(source, files.error().message);
  if (!files) return Reject(422, files.error(), upload, source);
  Result<ingest::StoredUpload> stored = ingest::StoreUpload(*files, upload, source, store_);
  if (!stored) return Refuse(422, OfFile(stored.error(), upload), upload, source);
  options_.on_write(source, stored->added_files);
  if (stored->names_new_default_branch) options_.on_default_branch();
  logging::Debug("source {}: took {}", source.name, ingest::PathOfUpload(upload));
  if (const std::optional<Error> problem = ingest::ProblemOfRejectedMembers(*files))
    return Refuse(422, OfFile(*problem, upload), upload, source);

  const bool may_be_default = !source.branches.IsTracked(upload.branch) && config::MayBeDefaultBranch(upload.branch);
  if (may_be_default && upload.default_branch.empty() && !options_.knows_default_branch()) {
    stored->notes.push_back(fmt::format(
        "the default branch's name is not known, so {0} has no metrics or alerts; if it is the default branch, give "
        "default_branch={0}, or list it first in the exporter's `branches`",
        upload.branch));
  }
  return UploadReceipt(*files, upload, *stored, options_.external_url);
}

http::Response UploadRoute::Reject(int status, const Error& problem, const ingest::Upload& upload,
                                   const config::Source& source) {
  // A file of another kind takes no tests away, unless its job has counted it among its result files.
  if (problem.fault == Fault::kForeign && upload.files == 0)
    return UploadRefusal(status, OfFile(problem, upload).message);
  ingest::NoteRejectedUpload(problem, upload, source, store_);
  return Refuse(status, OfFile(problem, upload), upload, source);
}

http::Response UploadRoute::Refuse(int status, const Error& problem, const ingest::Upload& upload,
                                   const config::Source& source) {
  logging::Warn("source {}: {}: {}; rejected as {}", source.name, ingest::PathOfUpload(upload), problem.message,
                Name(problem.fault));
  // A source that keeps only some suites is meant to leave out the others.
  if (problem.fault != Fault::kForeign || upload.files > 0) ingest::NoteRefusal(problem, upload, source, store_);
  options_.on_write(source, 0);
  return UploadRefusal(status, problem.message);
}

std::string UploadRoute::MetricsText() const {
  const std::shared_ptr<const config::Config> config = ConfigInForce();
  const UploadSources all = UploadSourcesOf(*config);
  if (all.empty()) return "";

  metrics::Family answered("tcid_uploads_total", "Uploads, by the status of their answer.");
  metrics::Family last("tcid_upload_last_success_timestamp_seconds", "When an upload was last stored or repeated.");
  std::unique_lock lock(mutex_);
  auto answers = answers_;
  for (const config::Source* source : all) {
    // From 0, so that increase() sees the first of each.
    for (const int status : {200, 201, 401, 413, 422, 429, 503}) answers.try_emplace({source->name, status}, 0);
    const auto time = last_success_.find(source->StoreKey());
    if (time != last_success_.end()) last.Add({{"source", source->name}}, UnixSeconds(time->second));
  }
  lock.unlock();
  for (const auto& [kind, count] : answers) {
    answered.Add({{"source", kind.first}, {"code", std::to_string(kind.second)}}, static_cast<double>(count));
  }
  return answered.Text() + last.Text() +
         metrics::SingleSeries("tcid_uploads_in_progress", "Uploads that are being received or read.",
                               queue_.under_way());
}

}  // namespace tcid::web
