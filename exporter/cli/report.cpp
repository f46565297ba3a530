#include "cli/commands.h"
#include "cli/load_once.h"
#include "cli/palette.h"
#include "views/site/site.h"

namespace tcid::cli {
namespace {

views::OrRefusal<std::string> ReportText(const history::Timeline& timeline, const Options& options) {
  const metrics::DaemonStatus no_daemon;
  // Markdown links to the pages if their address is known. In a terminal those links would only be in the way.
  const std::string site = options.format == OutputFormat::kMarkdown ? timeline.config->external_url : "";
  views::Request request{timeline, no_daemon, site, options.question, options.question_parameters, Now()};
  request.query.insert({{"hardware", options.hardware},
                        {"suite", options.suite},
                        {"branch", options.branch},
                        {"at", options.at},
                        {"all", options.all_models ? "1" : ""}});
  if (options.format == OutputFormat::kJson) return views::ReportJson(request);
  return views::ReportDocument(request).map([&options](const views::Document& document) {
    constexpr std::string_view kHowToSeeAll = "--all lists them";
    return options.format == OutputFormat::kMarkdown
               ? AsMarkdown(document, views::MarkdownPlace::kJobSummary, kHowToSeeAll)
               : ForTerminal(document, PaletteFor(options.colour), kHowToSeeAll);
  });
}

}  // namespace

ExitCode PrintReport(const Options& options) {
  const auto loaded = LoadOnce(options);
  if (!loaded) return Refuse(loaded.error().message);
  const auto text = ReportText(*loaded->timeline, options);
  if (!text) return Refuse(text.error().message);
  Print(*text);
  return loaded->ExitStatus();
}

}  // namespace tcid::cli
