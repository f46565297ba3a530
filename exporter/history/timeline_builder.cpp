#include "history/timeline_builder.h"

#include <algorithm>

#include "history/due_times.h"

namespace tcid::history {
namespace {

// Never the newest.
void LeaveOutRunsBefore(Time cutoff, Stream& stream) {
  RunList kept;
  for (const PastRun& run : stream.runs) {
    if (run.time >= cutoff || &run == &stream.runs.back()) kept.Append(run);
  }
  stream.runs = std::move(kept);
}

}  // namespace

TimelineBuilder::TimelineBuilder(store::Store& store, Role role)
    : store_(store),
      role_(role),
      findings_(std::make_shared<StoredFindings>(store)),
      catalog_(store, *findings_, role),
      publishing_(store, role) {}

std::optional<Timeline> TimelineBuilder::Build(const std::shared_ptr<const config::Config>& config,
                                               const std::set<std::string>& importing, Time now,
                                               const std::stop_token& stop) {
  catalog_.Refresh(config, importing, now, stop);
  if (stop.stop_requested() || (catalog_.revision() == published_revision_ && now < end_of_wait_)) return std::nullopt;
  for (auto& [id, history] : catalog_.streams())
    publishing_.DecideWhatToHoldBack(history, catalog_.config()->sources, now);
  return Assemble(now);
}

std::shared_ptr<const Timeline> TimelineBuilder::AssignPublishTimes(Time now) {
  for (auto& [id, history] : catalog_.streams()) publishing_.AssignPublishTimes(history, now);
  auto timeline = std::make_shared<const Timeline>(Assemble(now));
  published_.emplace_back(timeline);
  published_revision_ = catalog_.revision();
  end_of_wait_ = Time::max();
  for (const Stream& stream : timeline->streams) {
    for (const ArrivingRun& run : stream.arriving) end_of_wait_ = std::min(end_of_wait_, run.until);
  }
  return timeline;
}

std::size_t TimelineBuilder::Save() {
  publishing_.SavePublishTimes();
  const std::size_t expired = ExpireUntrackedRuns();
  std::erase_if(published_, [](const auto& timeline) { return timeline.expired(); });
  const bool shows_present_findings = catalog_.is_up_to_date() && catalog_.revision() == published_revision_;
  if (shows_present_findings && published_.size() <= 1 && !store_.is_read_only()) findings_->DeleteUnused();
  return expired + catalog_.TakeExpiredFiles();
}

// While the default branch is in doubt, its runs may be among these, and the history must survive that.
std::size_t TimelineBuilder::ExpireUntrackedRuns() {
  const Time now = Now();
  if (role_ != Role::kDaemon || !catalog_.is_up_to_date()) return 0;
  Duration interval = std::chrono::minutes(10);
  for (const config::Source& source : catalog_.config()->sources) {
    interval = std::min(interval, source.branches.retention);
  }
  if (now < last_expiry_ + interval || !HasDefaultBranch() || !PossibleDefaultBranch().empty()) return 0;
  last_expiry_ = now;
  return store_.ExpireUntrackedRuns(now);
}

bool TimelineBuilder::HasDefaultBranch() {
  return std::ranges::any_of(catalog_.streams(), [](const auto& stream) {
    return stream.first.branch.empty() && !stream.second.runs().empty();
  });
}

bool TimelineBuilder::KnowsDefaultBranch() {
  constexpr std::size_t kRunsAsked = 1000;
  const auto names_it = [](const config::Source& it) {
    return !it.branches.tracked.empty() || !it.branches.stated_defaults.empty();
  };
  return std::ranges::any_of(catalog_.config()->sources, names_it) ||
         std::ranges::any_of(catalog_.streams(), [&](const auto& stream) {
           const std::span runs(stream.second.order().runs);
           return stream.first.branch.empty() &&
                  std::ranges::any_of(runs.last(std::min(runs.size(), kRunsAsked)),
                                      [](const runs::OrderedRun& it) { return it.row->outline.names_branch; });
         });
}

std::string TimelineBuilder::NameOfDefaultBranch() {
  const runs::Sources sources = catalog_.config()->sources;
  for (const auto& [id, stream] : catalog_.streams()) {
    const std::span runs(stream.order().runs);
    if (!id.branch.empty() || runs.empty() || !runs.back().row->outline.names_branch) continue;
    for (const runs::RunFile& file : runs::InTheirPlaces(store_.FilesOfRun(runs.back().row->number), sources)) {
      if (std::string name = config::ShortBranchName(file.place.branch); !name.empty()) return name;
    }
  }
  static const text::Pattern kPlainName(R"([\w/-]+)");
  for (const config::Source& source : sources) {
    const config::Branches& branches = source.branches;
    if (branches.tracked.empty() && branches.stated_defaults.size() == 1) return *branches.stated_defaults.begin();
    if (!branches.tracked.empty() && kPlainName.MatchesWhole(branches.tracked.front().expression())) {
      return branches.tracked.front().expression();
    }
  }
  return "";
}

std::string TimelineBuilder::PossibleDefaultBranch() {
  constexpr int kAll = -1;
  if (HasDefaultBranch() && KnowsDefaultBranch()) return "";
  if (std::exchange(branches_as_of_, catalog_.branch_runs()) != catalog_.branch_runs()) {
    const std::vector<store::UntrackedBranch> branches = store_.UntrackedBranches(kAll);
    const auto found = std::ranges::find_if(branches, config::MayBeDefaultBranch, &store::UntrackedBranch::name);
    likely_default_branch_ = found == branches.end() ? "" : found->name;
    newest_branch_ = branches.empty() ? "" : branches.front().name;
  }
  return likely_default_branch_.empty() && !HasDefaultBranch() ? newest_branch_ : likely_default_branch_;
}

Timeline TimelineBuilder::Assemble(Time now) {
  Timeline timeline{.config = catalog_.config(),
                    .findings = findings_,
                    .store = &store_,
                    .awaited = FirstDueByHardware(*catalog_.config(), store_.Sources())};
  for (const auto& [id, history] : catalog_.streams()) {
    std::optional<Stream> stream = publishing_.Show(history, timeline.config->sources);
    if (!stream) continue;
    stream->unread_newer = catalog_.unread().NewerThan(history.order().runs.back(), id, store_);
    const Duration retention = timeline.config->retention;
    if (role_ == Role::kOneShot && retention > Duration(0)) LeaveOutRunsBefore(Midnight(now - retention), *stream);
    timeline.awaited.erase(id.hardware);
    timeline.streams.push_back(std::move(*stream));
  }
  timeline.last_file = catalog_.last_file();
  timeline.branch_runs = catalog_.branch_runs();
  timeline.knows_default_branch = KnowsDefaultBranch();
  timeline.default_branch = NameOfDefaultBranch();
  timeline.untracked_instead_of_default = PossibleDefaultBranch();
  timeline.triage = catalog_.triage();
  timeline.known_issues = ListKnownIssues(timeline);
  return timeline;
}

}  // namespace tcid::history
