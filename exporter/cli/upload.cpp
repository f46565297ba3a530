#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <nlohmann/json.hpp>

#include "cli/client/upload_files.h"
#include "cli/commands.h"
#include "logging/log.h"
#include "results/counts.h"
#include "results/suites.h"
#include "text/dates.h"
#include "text/encoding.h"

namespace tcid::cli {
namespace {

// How the files fared at one daemon.
struct Delivery {
  std::string text;
  std::string link;
  bool is_complete = true;
};

// The parameter `files` tells the daemon how many files to wait for. The transformers CI's files are not counted,
// because they may belong to the runs of several suites, and no one run would get them all.
bool CountsAsExpectedFile(const FileToSend& file) { return !SuiteInPath(file.name); }

// Outside a CI, the time of the files tells one run from the next, and sending them again changes nothing.
std::string RunIdOfFiles(const std::vector<FileToSend>& files) {
  const Time time = std::ranges::max_element(files, {}, &FileToSend::modified)->modified;
  std::string id = text::FormatTime(time);
  return id.insert(id.size() - 1, fmt::format(".{:03}", time.time_since_epoch().count() % 1000));
}

// Throws nlohmann::json::exception if the answer is not an exporter's.
void NoteReceipt(const DaemonClient& client, const FileToSend& file, const std::string& answer, Delivery& delivery) {
  const nlohmann::json receipt = nlohmann::json::parse(answer);
  const auto text_of = [&receipt](const char* key) { return text::Printable(receipt.at(key).get<std::string>()); };
  std::vector<std::string> counts;
  for (const Status status : kStatuses) {
    counts.push_back(
        fmt::format("{} {}", receipt.at("counts").at(std::string(Name(status))).get<std::int64_t>(), Name(status)));
  }
  const int files = receipt.at("files").get<int>();
  delivery.text += fmt::format("{}: {}{}; {} in run {} of {}/{}\n", text::Printable(file.name), fmt::join(counts, ", "),
                               files == 1 ? "" : fmt::format(" in {} files", files), text_of("result"), text_of("run"),
                               text_of("hardware"), text_of("suite"));
  delivery.link = (text_of("url").starts_with('/') ? client.url() : "") + text_of("url");
  for (const auto& note : receipt.at("notes")) logging::Warn("{}: {}", file.name, note.get<std::string>());
  if (text_of("result") == "replaced") {
    logging::Warn(
        "{} has replaced a different file of that name in this run. If another job sent that one, give each its own "
        "--shard, --job or --hardware",
        file.name);
  }
}

Delivery Deliver(DaemonClient& client, const std::vector<FileToSend>& files, const DaemonClient::Query& shared) {
  Delivery delivery;
  const auto fail = [&](const FileToSend& file, const std::string& cause) {
    logging::Error("{} was not stored{} at {}: {}", file.name, cause.ends_with(" stored") ? " in full" : "",
                   client.url(), cause);
    delivery.is_complete = false;
  };
  const std::ptrdiff_t expected_files = std::ranges::count_if(files, CountsAsExpectedFile);
  std::string lasting_failure;  // Set after a failure, such as a wrong token, that every later file would meet too.
  for (const FileToSend& file : files) {
    if (!file.body || !lasting_failure.empty()) {
      fail(file, file.body ? lasting_failure : file.body.error().message);
      continue;
    }
    DaemonClient::Query query = shared;
    query.emplace_back("file", file.name);
    if (expected_files > 1 && CountsAsExpectedFile(file)) query.emplace_back("files", std::to_string(expected_files));
    const auto response = client.Post("/api/v1/upload", query, **file.body);
    if (!response || response->status / 100 != 2) {
      const std::string cause = response ? DescribeRefusal(*response) : response.error().message;
      if (!response || (response->status != 413 && response->status != 422)) lasting_failure = cause;
      fail(file, cause);
      continue;
    }
    try {
      NoteReceipt(client, file, response->body, delivery);
    } catch (const nlohmann::json::exception&) {
      lasting_failure = "the answer is not tcid_exporter's; is there a login page in the way?";
      fail(file, lasting_failure);
    }
  }
  return delivery;
}

}  // namespace

ExitCode Upload(const Options& options) {
  const auto clients = DaemonClient::OpenEach(options.client);
  if (!clients) return Refuse(clients.error().message);
  if (!std::ranges::all_of(*clients, &DaemonClient::has_token))
    return Refuse("no token: set TCID_TOKEN, or give --token-file");
  const CiJobInfo job = WithCiEnvironment(options.ci_job);
  if (job.run.empty() && !(job.shard.empty() && job.attempt.empty())) {
    return Refuse("--shard and --attempt need --run, since the environment names no CI run");
  }
  if (job.branch.empty() && IsInCi()) {
    return Refuse(
        "this CI job does not say which branch it tested; give --branch, as in --branch main, --branch pull/12 or "
        "--branch tags/v1");
  }
  if (job.branch.empty()) {
    logging::Warn("outside a CI and without --branch, the files become a new run of the default branch");
  }
  const std::vector<FileToSend> files = FilesToSend(options.files);
  const DaemonClient::Query query{
      {"hardware", options.hardware},   {"suite", options.suite},
      {"source", options.source_name},  {"run", job.run.empty() ? RunIdOfFiles(files) : job.run},
      {"branch", job.branch},           {"default_branch", job.default_branch},
      {"commit", job.commit},           {"base", job.base_commit},
      {"base_branch", job.base_branch}, {"shard", job.shard},
      {"attempt", job.attempt},         {"job", job.job},
      {"job_url", job.job_url},         {"time", job.time}};

  // Side by side, so that a replica which is down holds up no other.
  std::vector<std::future<Delivery>> deliveries;
  for (const auto& client : *clients) {
    deliveries.push_back(
        std::async(std::launch::async, Deliver, std::ref(*client), std::cref(files), std::cref(query)));
  }
  bool is_complete = true;
  for (std::future<Delivery>& pending : deliveries) {
    const Delivery delivery = pending.get();
    Print(delivery.text + (delivery.link.empty() ? "" : delivery.link + "\n"));
    is_complete = is_complete && delivery.is_complete;
  }
  return is_complete ? kSuccess : kDropRejected;
}

}  // namespace tcid::cli
