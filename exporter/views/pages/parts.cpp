#include "views/pages/parts.h"

#include "text/dates.h"
#include "text/percent.h"
#include "version.h"
#include "views/pages/style.h"

namespace tcid::views {
namespace {

constexpr std::array kBarOrder{Status::kFailed, Status::kError, Status::kPassed, Status::kSkipped};

Html CountsInWords(const Counts& counts) {
  Html words;
  for (const Status status : kBarOrder) {
    if (counts.Of(status) == 0) continue;
    if (!words.empty()) words += Markup(", ");
    words += IsFailing(status) ? Markup(R"(<b class="bad">{}&nbsp;{}</b>)", counts.Of(status), Name(status))
                               : Markup("{}&nbsp;{}", counts.Of(status), Name(status));
  }
  return words;
}

}  // namespace

Page WholePage(const PageRequest& request, std::string_view title, const Html& content, int status) {
  const Html page = Markup(
      R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{} · tcid_exporter</title><link rel="icon" href="data:,"><style>{}</style></head>
<body><header><a href="{}/">tcid_exporter</a><nav>{}<a href="{}/metrics">Metrics</a><span class="dim">{}</span></nav></header>
<main>{}</main></body></html>
)",
      title, kStyleSheet.AsItIs(), request.prefix,
      OutsideLink(
          request.timeline.config->grafana_url.empty() ? "" : request.timeline.config->grafana_url + "/d/tcid-summary",
          "Grafana"),
      request.prefix, kVersion, content);
  return {status, page};
}

std::string Parameter(const PageRequest& request, const std::string& name) {
  const auto found = request.query.find(name);
  return found == request.query.end() ? "" : found->second;
}

std::string HomeUrl(const PageRequest& request, std::string_view suite) {
  return fmt::format("{}/?suite={}", request.prefix, text::PercentEncoded(suite));
}

Html ModelLink(const PageRequest& request, std::string_view suite, std::string_view model, std::string_view hardware) {
  // A browser takes these two for steps along the path, however they are encoded.
  const bool fits_in_path = model != "." && model != "..";
  const std::string page = fits_in_path ? text::PercentEncoded(model) + "?" : fmt::format("?name={}&", model);
  return Markup(R"(<a href="{}/models/{}suite={}{}{}">{}</a>)", request.prefix, page, text::PercentEncoded(suite),
                hardware.empty() ? "" : "#", text::PercentEncoded(hardware), model);
}

Html StatusBar(const Counts& counts) {
  if (counts.Total() == 0) return Markup(R"(<div class="bar none"></div>)");
  Html segments;
  for (const Status status : kBarOrder) {
    if (counts.Of(status) > 0) {
      segments += Markup(R"(<i class="{}" style="flex:{}"></i>)", Name(status), counts.Of(status));
    }
  }
  return Markup(R"(<div class="bar">{}</div><span class="dim counts">{}</span> )", segments, CountsInWords(counts));
}

Html StatusKey() {
  Html key;
  for (const Status status : kBarOrder) key += Markup(R"(<i class="key {0}"></i>{0})", Name(status));
  return key;
}

Html IncompleteTag(analysis::Incomplete reason) {
  if (reason == analysis::Incomplete::kNo) return {};
  return Markup(R"(<span class="tag warn">incomplete: {}</span>)", history::Explain(reason));
}

Html RunLine(const history::RunView& view, Time now) {
  const analysis::RunSummary& run = view.summary();
  const std::string commit = run.Info("commit");
  const std::string date = text::FormatDate(run.time);
  return Markup(R"(run {}{}{}, <time datetime="{}">{} ago</time>)", run.id,
                run.id.starts_with(date) ? "" : " of " + date,
                commit.empty() ? Html() : Markup(" at <code>{}</code>", commit), text::FormatTime(run.time),
                text::FormatDuration(std::chrono::floor<std::chrono::seconds>(now - run.time)));
}

Html ListTable(const Html& headings, const Html& rows) {
  return Markup(
      R"(<div class="card scroll"><table class="stack"><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>)",
      headings, rows);
}

}  // namespace tcid::views
