#include <snappy.h>

#include <memory>
#include <string>

#include "history/timeline_builder.h"
#include "invariants.h"
#include "store/facts.h"
#include "store/store.h"
#include "targets.h"
#include "web/remote_read.h"

namespace tcid::fuzz {
namespace {

constexpr Time kReadTime = std::chrono::sys_days(std::chrono::year(2026) / 3 / 5);

// Two runs of one model, with a failure in the first.
std::shared_ptr<const history::Timeline> SmallHistory(store::Store& store) {
  config::Config config{.sources = {{.name = "cpu", .hardware = "cpu"}}};
  config.history.max_samples = 200;
  store.Register(config.sources, kReadTime);

  Report report;
  report.header.suites = {{"models", 1}};
  Job& job = report.jobs.emplace_back();
  job.suite = "models";
  job.model = "toy";
  job.counts = Counts(9, 1, 0, 0);
  report.Add({.name = "test_a", .status = Status::kFailed});
  store::MoveTexts(report, store.texts());
  store.Write("cpu", [&](store::SourceWriter& writer) {
    for (const std::string day : {"2026-03-01", "2026-03-03"}) {
      const FileVersion file{.path = day + "/model_results.json", .backfilled = true, .header = report.header};
      writer.AddVersion(file, store::PackReport(report));
      job.counts = Counts(10, 0, 0, 0);
      report.records.clear();
    }
  });
  history::TimelineBuilder builder(store, history::TimelineBuilder::Role::kOneShot);
  const auto draft = builder.Build(std::make_shared<const config::Config>(std::move(config)), {}, kReadTime);
  Require(draft && draft->streams.size() == 1 && draft->streams[0].runs.size() == 2,
          "the made-up history has two runs");
  return builder.AssignPublishTimes(kReadTime);
}

void AnswerRead(std::string_view body) {
  static const std::unique_ptr<store::Store> kStore = store::Store::InMemory();
  static const std::shared_ptr<const history::Timeline> kTimeline = SmallHistory(*kStore);

  const http::Response response = web::AnswerRemoteRead(body, *kTimeline, kReadTime);
  std::string sent;
  for (const auto& part : response.body) sent += *part;
  if (response.status == 200) {
    Require(snappy::IsValidCompressedBuffer(sent.data(), sent.size()), "an answer is one snappy block");
  } else {
    Require(response.status == 400 || response.status == 413 || response.status == 422, "a refusal blames the client");
    RequireUtf8(sent, "a refusal");
  }
}

}  // namespace

// As a body, and as a message to be compressed first, which lets mutations reach the protobuf.
void RemoteRead(std::string_view input) {
  AnswerRead(input);
  std::string compressed;
  snappy::Compress(input.data(), input.size(), &compressed);
  AnswerRead(compressed);
}

}  // namespace tcid::fuzz
