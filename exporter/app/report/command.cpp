#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "analysis/important.h"
#include "app/commands.h"
#include "app/load_once.h"
#include "app/report/subject.h"

namespace tcid::app {
namespace {

Palette PaletteFor(Colour colour) {
  const auto variable = [](const char* name) {
    return std::string_view(std::getenv(name) == nullptr ? "" : std::getenv(name));
  };
  const bool welcome = isatty(STDOUT_FILENO) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
  return colour == Colour::kAlways || (colour == Colour::kAuto && welcome) ? Palette::kAnsi : Palette::kNone;
}

// The model that is meant, whatever its case, hyphens and underscores. Empty if there is none.
std::string ModelMeant(const std::string& typed, const std::vector<history::SuiteSummary>& suites) {
  std::string meant;
  for (const history::SuiteSummary& suite : suites) {
    for (const std::string& model : suite.Models(analysis::Scope::kAll)) {
      if (model == typed) return model;
      if (analysis::PlainName(model) == analysis::PlainName(typed)) meant = model;
    }
  }
  return meant;
}

}  // namespace

ExitCode PrintReport(const Options& options) {
  const auto loaded = LoadOnce(options);
  if (!loaded) return Refuse(loaded.error().message);
  const history::LatestRuns latest(*loaded->timeline);
  ReportSubject subject{.suites = history::BySuite(latest),
                        .scope = options.all_models ? analysis::Scope::kAll : analysis::Scope::kImportant,
                        .now = Now()};
  if (!options.suite.empty()) {
    std::erase_if(subject.suites, [&options](const history::SuiteSummary& it) { return it.suite != options.suite; });
    if (subject.suites.empty()) return Refuse(fmt::format("the latest runs have no suite called {}", options.suite));
  }
  if (!options.model.empty()) {
    subject.model = ModelMeant(options.model, subject.suites);
    if (subject.model.empty()) {
      return Refuse(fmt::format("the latest runs have no model called {}; see report --all", options.model));
    }
    std::erase_if(subject.suites, [&subject](const history::SuiteSummary& suite) {
      return std::ranges::count(suite.Models(analysis::Scope::kAll), subject.model) == 0;
    });
  }
  if (options.format == OutputFormat::kJson) {
    Print(ReportAsJson(subject));
  } else {
    const auto document =
        options.format == OutputFormat::kMarkdown ? MarkdownDocument() : TerminalDocument(PaletteFor(options.colour));
    WriteReport(subject, *document);
    Print(document->Finish());
  }
  return loaded->Verdict();
}

}  // namespace tcid::app
