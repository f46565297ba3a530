#include "views/pages/hardware_card.h"

#include <algorithm>
#include <span>

#include "analysis/baseline.h"
#include "text/dates.h"
#include "text/strings.h"
#include "views/doubts.h"
#include "views/pages/notices.h"
#include "views/pages/parts.h"
#include "views/suite_summary.h"

namespace tcid::views {
namespace {

using analysis::Scope;

std::optional<double> RateOf(const history::PastRun& run) {
  return FailureRatio((*run.summary)[Scope::kImportant].counts);
}

// In a box of 100 by 100, with zero at the bottom. A run in which nothing ran leaves a gap.
Html Trend(const history::Stream& stream) {
  constexpr std::ptrdiff_t kMostRuns = 60;
  const std::vector<history::PastRun> runs(stream.runs.end() - std::min(std::ssize(stream.runs), kMostRuns),
                                           stream.runs.end());
  if (runs.size() < 2) return {};
  const history::PastRun& highest = *std::ranges::max_element(runs, {}, RateOf);
  // An outage is drawn at the top edge, or it would flatten everything else.
  const double usual = analysis::Median(runs, [](const history::PastRun& run) { return RateOf(run).value_or(0); });
  const double top = std::clamp(RateOf(highest).value_or(0), 1e-9, std::max(2.5 * usual, 0.01));
  std::string path;
  Html dots;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const auto rate = RateOf(runs[index]);
    if (!rate) continue;
    const std::string point =
        fmt::format("{:.1f} {:.1f}", 100.0 * static_cast<double>(index) / static_cast<double>(runs.size() - 1),
                    100 - 100 * std::min(*rate / top, 1.0));
    path += (index > 0 && RateOf(runs[index - 1]) ? "L" : "M") + point;
    const analysis::RunSummary& run = *runs[index].summary;
    const bool jump = run[Scope::kImportant].jump > 0;
    if (!jump && index + 1 < runs.size()) continue;
    dots += Markup(R"(<path class="dot{}" d="M{}h0"><title>{}: {}{}</title></path>)", jump ? " jump" : "", point,
                   text::FormatDate(run.time), FormatRate(run[Scope::kImportant].counts), jump ? ", a jump" : "");
  }
  return Markup(
      R"(<svg class="trend" viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="The failure rate's trend">)"
      R"(<path class="axis" d="M0 100H100"/><path class="line" d="{}"/>{}</svg>)"
      R"(<div class="ends"><span>{}</span><span>{} runs, highest {}</span><span>{}</span></div>)",
      path, dots, text::FormatDate(runs.front().summary->time), runs.size(),
      FormatRate((*highest.summary)[Scope::kImportant].counts), text::FormatDate(runs.back().summary->time));
}

Html RunTags(const history::RunView& view, Time now) {
  Html tags;
  if (view.next_due() && now > *view.next_due()) {
    tags += Markup(R"(<span class="tag bad">next run overdue</span>)");
  }
  const int models = view.summary()[Scope::kAll].models;
  if (const int incomplete = view.IncompleteModels(Scope::kAll); incomplete > 0) {
    tags += Markup(R"(<span class="tag warn">{} of {} incomplete</span>)", incomplete, text::Plural(models, "model"));
  } else if (models == 0) {
    tags += Markup(R"(<span class="tag warn">the run has no tests</span>)");
  } else {
    tags += Markup(R"(<span class="tag good">{} complete</span>)", text::Plural(models, "model"));
  }
  return tags;
}

}  // namespace

Html HardwareCard(const PageRequest& request, const history::RunView& view, std::size_t most_failures) {
  const analysis::ScopeFindings& important = view.summary()[Scope::kImportant];
  const std::string rate = FormatRate(important.counts);
  const Html heading =
      Markup("<h2>{}<small>{}</small></h2>", view.stream().id.hardware, view.summary().Info("gpu_name"));
  const Html doubts = RunDoubts(view, request.now);
  // The last run's green must not pass for today's.
  if (const std::string_view state = WhyOutOfDate(view); !state.empty()) {
    return Markup(R"(<section class="card hardware">{}<div class="rate warn">{}</div>{}{})"
                  R"(<p class="dim">Before it, {} had a failure rate of {}.</p>{}</section>)",
                  heading, state, doubts, ArrivingFailures(request, view, most_failures), RunLine(view, request.now),
                  rate, Trend(view.stream()));
  }
  const bool is_partial = !view.summary().gaps.empty();
  return Markup(R"(<section class="card hardware">{}<div class="rate{}">{}</div>)"
                R"(<p class="{}">{}{}</p><p class="dim">{}</p><p>{}</p>{}{}{}</section>)",
                heading, is_partial ? " warn" : "", is_partial ? "incomplete" : rate,
                important.jump > 0 ? "bad" : "dim", important.jump > 0 ? "A jump: " : "",
                is_partial ? rate + " of the tests that were read fail" : DescribeChange(view),
                RunLine(view, request.now), RunTags(view, request.now), doubts, StatusBar(important.counts),
                Trend(view.stream()));
}

Html AwaitedCard(const std::string& hardware, Time due, Time now) {
  return Markup(
      R"(<section class="card hardware"><h2>{}</h2><div class="rate">–</div><p class="{}">No run yet; the first {} due at {}.</p></section>)",
      hardware, now > due ? "bad" : "warn", now > due ? "was" : "is", text::FormatTime(due));
}

}  // namespace tcid::views
