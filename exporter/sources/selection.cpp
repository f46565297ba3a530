#include "sources/selection.h"

#include <fmt/core.h>

#include <algorithm>

#include "results/suites.h"
#include "text/dates.h"
#include "text/strings.h"

namespace tcid::sources {
namespace {

// "model_results-2026-03-01.json" becomes "model_results.json".
std::string WithoutDate(std::string_view name) {
  const auto date = text::FindDate(name);
  if (!date) return std::string(name);
  std::size_t begin = date->text.data() - name.data();
  std::size_t end = begin + date->text.size();
  if (begin > 0) {
    --begin;
  } else if (end < name.size()) {
    ++end;
  }
  return fmt::format("{}{}", name.substr(0, begin), name.substr(end));
}

tl::unexpected<Error> LeaveOut(std::string reason) { return Fail(Fault::kForeign, std::move(reason)); }

}  // namespace

bool IsTemporary(std::string_view name) {
  constexpr std::array kEndings{"~", ".tmp", ".temp", ".part", ".partial", ".swp", ".bak", ".tmp.xml", ".tmp.json"};
  return name.starts_with('.') || name.starts_with('#') || name.starts_with('~') || name == "lost+found" ||
         name == "__MACOSX" || std::ranges::any_of(kEndings, [name](const char* end) { return name.ends_with(end); });
}

Result<DropKind> Select(std::string_view path, const config::Source& source) {
  if (IsTemporary(text::FileName(path))) return LeaveOut("hidden or temporary");
  if (source.pattern && !source.pattern->MatchesWhole(path)) return LeaveOut("does not match the source's pattern");

  const std::string name = text::Lowercase(text::FileName(path));
  if (name.ends_with(".xml")) return DropKind::kXml;
  if (name.starts_with("collated_reports")) {
    if (!name.ends_with(".json")) return LeaveOut("only collated reports in JSON are read");
    if (!source.collated) return LeaveOut("the source leaves out collated reports");
    if (!WantsSuite(source, kModelsSuite)) return LeaveOut("the source leaves out the suite models");
    return DropKind::kCollated;
  }
  if (const auto* job = std::ranges::find(kCiJobs, WithoutDate(name), &CiJob::results_file); job != kCiJobs.end()) {
    // A pattern may give the file another suite, so then the choice is made once the file has been placed.
    if (source.pattern || WantsSuite(source, job->suite)) return DropKind::kResults;
    return LeaveOut(fmt::format("the source leaves out the suite {}", job->suite));
  }
  if (source.pattern) return DropKind::kUnknown;
  // These are opened so that their tests are known to be missing from the run.
  const bool is_ctrf = name.ends_with(".json") && text::Contains(name, "ctrf");
  if (is_ctrf || name.ends_with(".trx") || name.ends_with(".tap")) return DropKind::kOtherResults;
  return LeaveOut("not named like a result file");
}

bool WantsSuite(const config::Source& source, std::string_view suite) {
  return source.suites.empty() || std::ranges::find(source.suites, suite) != source.suites.end();
}

}  // namespace tcid::sources
