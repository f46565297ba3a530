#include "formats/parse.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/input.h"
#include "formats/parsers.h"
#include "formats/unsupported.h"
#include "results/limits.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::formats {
namespace {

struct Parser {
  Format format;
  std::string_view name;
  bool (*recognise)(const Input&);
  Result<Report> (*parse)(const Input&);  // Called only if there was no syntax error.
  int version;                            // Raise it when the same file gives another Report, and files are read again.
};

// The first row that recognises a file reads it.
constexpr std::array kParsers{
    Parser{Format::kJunit, "JUnit XML", IsJunit, ParseJunit, 3},
    Parser{Format::kTrx, "Visual Studio TRX", IsTrx, ParseTrx, 2},
    Parser{Format::kNunit, "NUnit 3 XML", IsNunit, ParseNunit, 1},
    Parser{Format::kXunit, "xUnit.net XML", IsXunit, ParseXunit, 1},
    Parser{Format::kCtrf, "CTRF", IsCtrf, ParseCtrf, 3},
    Parser{Format::kGoTest, "go test -json", IsGoTest, ParseGoTest, 3},
    Parser{Format::kTap, "TAP", IsTap, ParseTap, 2},
    Parser{Format::kVerdicts, "bisect verdicts", IsBisections, ParseBisections, 1},
    Parser{Format::kVerdicts, "bisect verdicts", IsVerdicts, ParseVerdicts, 1},
    Parser{Format::kReportFolder, "pytest report folder", IsReportFolder, ParseReportFolder, 0},
    Parser{Format::kCollated, "collated report", IsCollated, ParseCollated, 0},
    Parser{Format::kResults, "transformers results", IsModelResults, ParseModelResults, 1},
};

const Parser& ParserOf(Format format) {
  return kParsers.at(std::ranges::find(kParsers, format, &Parser::format) - kParsers.begin());
}

Error WhyNoParserReads(const Input& input) {
  if (const auto unsupported = WhyUnsupported(input)) return *unsupported;
  const bool is_cut = input.syntax_error() && input.syntax_error()->fault == Fault::kTruncated;
  // What is cut inside its first tag may have been a report of any format.
  if (is_cut && !input.xml().first_child()) return *input.syntax_error();
  if (const std::string_view root = input.xml().name(); !root.empty()) {
    // A web page where a report should be is a download that went wrong.
    return {text::Lowercase(root) == "html" ? Fault::kMalformed : Fault::kForeign,
            fmt::format("not JUnit XML: its root element is <{}>", text::Abridge(root, 40))};
  }
  if (input.syntax() == Input::Syntax::kJson) {
    return input.syntax_error().value_or(Error{Fault::kForeign, "JSON that holds no test results in a known format"});
  }
  return {input.drop().kind == DropKind::kOtherResults ? Fault::kMalformed : Fault::kForeign,
          "holds no test results in a known format"};
}

Result<void> CheckNames(const Job& job) {
  if (job.model.size() > kMaxModelNameBytes || job.suite.size() > kMaxModelNameBytes) {
    return Fail(Fault::kOverLimit, fmt::format(R"(the model name "{}" is over the limit of {} bytes)",
                                               text::Abridge(job.model, 40), kMaxModelNameBytes));
  }
  return {};
}

Result<void> CheckFailedIds(const Report& report) {
  for (const Record& record : report.records) {
    if (!IsFailing(record.status) || report.Text(record.name).size() <= kMaxTestIdBytes) continue;
    return Fail(Fault::kOverLimit, fmt::format(R"(a test id in "{}" is over the limit of {} bytes)",
                                               report.jobs.at(record.group).model, kMaxTestIdBytes));
  }
  return {};
}

void CountModel(const Job& job, std::vector<SuiteSize>& suites) {
  auto suite = std::ranges::find(suites, job.suite, &SuiteSize::suite);
  if (suite == suites.end()) suite = suites.insert(suite, {job.suite, 0});
  ++suite->models;
}

void LimitNotes(std::vector<std::string>& notes) {
  constexpr std::size_t kMostNotes = 20;
  if (notes.size() <= kMostNotes) return;
  notes[kMostNotes] = fmt::format("and {} more like these", notes.size() - kMostNotes);
  notes.resize(kMostNotes + 1);
}

}  // namespace

Result<Report> Parse(Drop drop) {
  // Jenkins leaves an empty changelog.xml in a build with no new commit, and other tools do likewise.
  static const text::Pattern kNoReport(R"((?i)(?:changelog|coverage|cobertura|jacoco|clover|checkstyle)\d*\.xml)");
  const Input input(std::move(drop));
  if (input.start().empty() && kNoReport.MatchesWhole(text::FileName(input.drop().path))) {
    return Fail(Fault::kForeign, "empty, and not named like a report");
  }
  const auto* parser = std::ranges::find_if(kParsers, [&input](const Parser& row) { return row.recognise(input); });
  if (parser == kParsers.end()) return Fail(WhyNoParserReads(input));
  if (input.syntax_error()) return Fail(*input.syntax_error());
  Result<Report> report = parser->parse(input);
  if (!report) return report;

  report->header.format = parser->format;
  report->header.parser_version = parser->version;
  for (const Job& job : report->jobs) {
    if (const auto checked = CheckNames(job); !checked) return Fail(checked.error());
    CountModel(job, report->header.suites);
  }
  if (!HasCases(parser->format)) {
    if (const auto checked = CheckFailedIds(*report); !checked) return Fail(checked.error());
  }
  LimitNotes(report->header.notes);
  return report;
}

std::string_view Name(Format format) { return ParserOf(format).name; }

int ParserVersion(Format format) { return ParserOf(format).version; }

int SumOfParserVersions() {
  int sum = 0;
  for (const Parser& parser : kParsers) sum += parser.version;
  return sum;
}

}  // namespace tcid::formats
