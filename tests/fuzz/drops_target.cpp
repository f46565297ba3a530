// Drops go the whole way: parsed, packed for the store, merged into a run and assessed.

#include <string>
#include <vector>

#include "analysis/assess.h"
#include "formats/parse.h"
#include "invariants.h"
#include "runs/merge/merge.h"
#include "store/facts.h"
#include "targets.h"

namespace tcid::fuzz {
namespace {

// The drops are the files of one run.
void Ingest(const std::vector<Drop>& drops, config::Duplicates duplicates = config::Duplicates::kWorst) {
  text::Texts texts;
  std::vector<runs::RunPart> parts;
  for (const Drop& drop : drops) {
    Result<Report> report = formats::Parse(drop);
    if (!report) {
      Require(report.error().fault != Fault::kUnavailable, "a bad drop is not blamed on its source");
      Require(!report.error().message.empty(), "a rejection has a reason");
      continue;
    }
    RequireSound(*report);
    store::MoveTexts(*report, texts);
    Require(store::UnpackReport(store::PackReport(*report)) == *report, "the store gives back what it was given");
    if (report->header.suites.empty()) continue;
    const std::string suite = report->header.suites.front().suite;
    parts.push_back({.report = std::move(*report),
                     .path = drop.path,
                     .suite = suite,
                     .place = sources::PlaceWithinRun(drop.path),
                     .duplicates = duplicates});
  }
  if (parts.empty()) return;

  const config::Analysis settings;
  runs::JunitNames names;
  const Run run = runs::Merge(std::move(parts), settings.junit_properties, texts, names);
  RequireSound(run, texts);
  analysis::StreamAnalysis stream(settings, texts);
  analysis::Assess(run, stream);
  analysis::Assess(run, stream);  // Now with a past.
}

}  // namespace

void Junit(std::string_view input) {
  constexpr std::array kRules{config::Duplicates::kWorst, config::Duplicates::kLast, config::Duplicates::kEach};
  Ingest({{"report.xml", DropKind::kXml, std::string(input)}}, kRules.at(input.size() % kRules.size()));
}

// A results file, a collated report, bisect verdicts and CTRF, with "---" between them. Any may be missing.
void Json(std::string_view input) {
  const auto [results, after_results] = Cut(input, "---");
  const auto [collated, after_collated] = Cut(after_results, "---");
  const auto [verdicts, ctrf] = Cut(after_collated, "---");
  Ingest({{"ci_results_run_models_gpu/model_results.json", DropKind::kResults, std::string(results)},
          {"ci_results_run_models_gpu/collated_reports_abc1234.json", DropKind::kCollated, std::string(collated)},
          {"ci_results_run_models_gpu/new_failures_with_bad_commit.json", DropKind::kVerdicts, std::string(verdicts)},
          {"ctrf.json", DropKind::kOtherResults, std::string(ctrf)}});
}

// The events, and perhaps "=====" and JUnit of the same run.
void GoTest(std::string_view input) {
  const auto [events, junit] = Cut(input, "=====");
  Ingest({{"go-test.json", DropKind::kOtherResults, std::string(events)},
          {"junit.xml", DropKind::kXml, std::string(junit)}});
}

void Tap(std::string_view input) { Ingest({{"cart.tap", DropKind::kOtherResults, std::string(input)}}); }

// One or two files of TRX, NUnit or xUnit.net, with "=====" between them.
void Dotnet(std::string_view input) {
  const auto [first, second] = Cut(input, "=====");
  Ingest({{"a.xml", DropKind::kXml, std::string(first)}, {"b.xml", DropKind::kXml, std::string(second)}});
}

// The folder's path on a line, stats.txt, "---" and summary_short.txt. An empty part stands for a missing file.
void ReportFolder(std::string_view input) {
  const auto [path, files] = Cut(input, "\n");
  const auto [stats, summary] = Cut(files, "---");
  Drop drop{std::string(path), DropKind::kReportFolder};
  if (!stats.empty()) drop.stats = stats;
  if (!summary.empty()) drop.bytes = summary;
  Ingest({drop});
}

}  // namespace tcid::fuzz
