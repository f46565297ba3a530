#include "history/weekly/report.h"

#include <algorithm>

#include "text/dates.h"

namespace tcid::history {
namespace {

// Empty if it needs no look.
std::string WhyToReview(const ListedIssue& listed, Time now) {
  constexpr Duration kOldAge = 30 * kDay;
  const config::KnownIssue& issue = listed.issue;
  if (listed.recovered) return "recovered on " + text::FormatDate(*listed.recovered);
  if (listed.StateAt(now) == ListedIssue::State::kExpired)
    return "expired after " + text::FormatDate(issue.expires.value());
  if (issue.expires) return *issue.expires < now + kWeek ? "expires after " + text::FormatDate(*issue.expires) : "";
  return issue.record && now - issue.record->added.time > kOldAge ? "is over 30 days old, and has no expiry" : "";
}

class WeeklyReporter {
 public:
  WeeklyReporter(const Timeline& timeline, std::span<const RunView* const> views, Period period,
                 const std::string& owner)
      : timeline_(timeline), settings_(timeline.config->alerting), views_(views), owner_(owner), report_{period} {}

  WeeklyReport Report(Time now) && {
    const Period period = report_.period;
    report_.red = {RedTimeOf(views_, period), RedTimeOf(views_, period.Before())};
    for (const RunView* view : views_) {
      const Stream& stream = view->stream();
      report_.red_by_stream[stream.id] = {RedTimeOf({&view, 1}, period), RedTimeOf({&view, 1}, period.Before())};
      const std::size_t runs = stream.runs.CountBefore(period.to);
      if (settings_.codeowners && runs > 0) files_.merge(FilesOfTests(timeline_, stream, stream.runs[runs - 1]));
    }
    AddIncidents();
    AddFlakyTests();
    AddSlowestTests();
    for (const ListedIssue& listed : timeline_.known_issues) {
      const WeeklyReport::Review review{&listed, OwnersOfIssue(settings_, listed.issue), WhyToReview(listed, now)};
      if (review.why.empty() || !IsWanted(review.owners)) continue;
      for (WeeklyReport::Totals* totals : TotalsFor(review.owners)) ++totals->issues_to_review;
      report_.to_review.push_back(review);
    }
    if (report_.by_owner.size() == 1) report_.by_owner.erase("");
    return std::move(report_);
  }

 private:
  bool IsWanted(const Owners& owners) const { return owner_.empty() || owners.contains(owner_); }
  Owners OwnersOf(const ModelAndId& test) { return OwnersOfTest(settings_, test.first, test.second, files_[test]); }

  // The report's own, and those of each owner.
  std::vector<WeeklyReport::Totals*> TotalsFor(const Owners& owners) {
    std::vector<WeeklyReport::Totals*> totals{&report_.totals};
    for (const std::string& name : owners.empty() ? Owners{""} : owners) {
      if (IsWanted({name})) totals.push_back(&report_.by_owner[name]);
    }
    return totals;
  }

  void AddIncidents() {
    const Period period = report_.period;
    std::map<WeeklyReport::Totals*, std::vector<Incident>> counted;
    for (const Incident& incident : IncidentsSince(views_, period.Before().from)) {
      if (!IsWanted(incident.owners) || incident.start >= period.to) continue;
      for (WeeklyReport::Totals* totals : TotalsFor(incident.owners)) counted[totals].push_back(incident);
      if (!incident.end || incident.end->time >= period.from) report_.incidents.push_back(incident);
    }
    for (const auto& [totals, incidents] : counted)
      totals->incidents = {CountIncidents(incidents, period), CountIncidents(incidents, period.Before())};
  }

  std::map<ModelAndId, FlakyCost> FlakyCostsIn(Period period) const {
    std::map<ModelAndId, FlakyCost> costs;
    for (const RunView* view : views_) AddFlakyCosts(timeline_, view->stream(), period, costs);
    return costs;
  }

  void AddFlakyTests() {
    Compared<std::map<ModelAndId, FlakyCost>> costs{FlakyCostsIn(report_.period),
                                                    FlakyCostsIn(report_.period.Before())};
    for (const auto& [name, cost] : costs.before) costs.now.try_emplace(name);
    for (const auto& [name, cost] : costs.now) {
      const WeeklyReport::FlakyTest test{name, OwnersOf(name), {cost, costs.before[name]}};
      if (!IsWanted(test.owners)) continue;
      for (WeeklyReport::Totals* totals : TotalsFor(test.owners)) {
        totals->flakes.now += test.cost.now;
        totals->flakes.before += test.cost.before;
      }
      if (!cost.failed_runs.empty() || cost.retries > 0) report_.flaky_tests.push_back(test);
    }
    KeepWorst(report_.flaky_tests, [](const WeeklyReport::FlakyTest& it) {
      return std::tuple(it.cost.now.failed_runs.size(), it.cost.now.RerunSeconds(), it.cost.now.retries);
    });
  }

  void AddSlowestTests() {
    for (const RunView* view : views_) {
      const auto before = TimesOfTests(timeline_, view->stream(), report_.period.Before());
      for (const auto& [name, seconds] : TimesOfTests(timeline_, view->stream(), report_.period)) {
        if (!owner_.empty() && !IsWanted(OwnersOf(name))) continue;
        report_.slowest_tests.push_back(
            {name,
             view->stream().id,
             {},
             {seconds, before.contains(name) ? std::optional(before.at(name)) : std::nullopt}});
      }
      KeepWorst(report_.slowest_tests, [](const WeeklyReport::SlowTest& it) { return it.seconds.now; });
    }
    for (WeeklyReport::SlowTest& test : report_.slowest_tests) test.owners = OwnersOf(test.name);
  }

  template <typename Test, typename Badness>
  static void KeepWorst(std::vector<Test>& tests, const Badness& badness) {
    std::ranges::stable_sort(tests, std::greater(), badness);
    tests.resize(std::min(tests.size(), WeeklyReport::kListedTests));
  }

  const Timeline& timeline_;
  const config::Alerting& settings_;
  const std::span<const RunView* const> views_;
  const std::string& owner_;
  WeeklyReport report_;
  TestFiles files_;
};

}  // namespace

WeeklyReport MakeWeeklyReport(const Timeline& timeline, std::span<const RunView* const> views, Period period,
                              const std::string& owner, Time now) {
  return WeeklyReporter(timeline, views, period, owner).Report(now);
}

}  // namespace tcid::history
