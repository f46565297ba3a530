#include "analysis/breaks.h"

#include <map>
#include <tuple>

#include "results/sorted.h"
#include "text/strings.h"

namespace tcid::analysis {
namespace {

// A test that is known by its whole id is left out if the run has the id that it is cut to.
void SortTests(TestIdForm ids, std::vector<std::string>& tests) {
  std::ranges::sort(tests);
  const auto is_same = [ids](const std::string& kept, const std::string& next) {
    return kept == next || (ids == TestIdForm::kMayBeCut && kept == CutId(next));
  };
  tests.erase(std::unique(tests.begin(), tests.end(), is_same), tests.end());
}

// One model's breaks in one run.
class BreakFollower {
 public:
  BreakFollower(const Observation& seen, const TestHistory& history, CauseNamer& namer, text::Texts& texts,
                std::vector<TrackedBreak>& breaks)
      : seen_(seen), history_(history), namer_(namer), texts_(texts), breaks_(breaks) {}

  std::vector<EndedBreak> Update(const ErrorJump& errors, std::vector<Streak>& streaks) && {
    std::erase_if(breaks_, [](const TrackedBreak& it) { return it.has_ended; });
    std::map<BreakKey, EndedBreak> open_before;
    for (TrackedBreak& tracked : breaks_) {
      if (tracked.size() > 0) {
        open_before[tracked.key] = {.broken = tracked,
                                    .ending = seen_.job.counts.Ran() > 0 ? Ending::kFixed : Ending::kRemoved};
      }
      tracked.tests.clear();
      tracked.files.clear();
      tracked.streaks.clear();
      tracked.has_ended = true;  // Until one of its tests says otherwise.
    }
    for (std::size_t index = 0; index < streaks.size(); ++index) {
      if (streaks[index].failure != nullptr) FollowCause(index, streaks);
    }
    FollowErrors(errors);
    for (const Streak& streak : streaks) {
      for (const CauseStreak& cause : streak.causes) {
        if (!cause.key.IsOfBreak()) continue;
        const std::optional<Ending> ending = AddTest(streak, cause, BreakOf(cause.key));
        const auto open = ending ? open_before.find(cause.key) : open_before.end();
        if (open != open_before.end()) open->second.ending = std::max(open->second.ending, *ending);
      }
    }
    for (TrackedBreak& tracked : breaks_) SortTests(seen_.ids, tracked.tests);
    std::vector<EndedBreak> ended;
    for (auto& [key, open] : open_before) {
      if (BreakOf(key).size() > 0) continue;
      // This run may be the one whose alert the errors have been marked known for.
      const bool has_known_errors = open.broken.unnamed_errors > 0 && seen_.known_issue;
      if (has_known_errors) open.ending = Ending::kKnown;
      if (open.broken.IsListed() || has_known_errors) ended.push_back(std::move(open));
    }
    return ended;
  }

 private:
  TrackedBreak& BreakOf(const BreakKey& key) {
    const auto found = std::ranges::lower_bound(breaks_, key, {}, &TrackedBreak::key);
    return found != breaks_.end() && found->key == key ? *found : *breaks_.insert(found, TrackedBreak{.key = key});
  }

  // Adds to the break of this cause and run, which it begins if need be.
  TrackedBreak& Begin(const NamedCause& cause, const RunMark& first_bad, const RunMark& last_good) {
    TrackedBreak& tracked = BreakOf({first_bad.time, seen_.run, cause.signature});
    if (!tracked.last_good) tracked.exception = cause.exception;
    // The commits to search reach back to the test that passed longest ago.
    if (!tracked.last_good ||
        std::tie(last_good.time, last_good.id) < std::tie(tracked.last_good->time, tracked.last_good->id)) {
      tracked.last_good = last_good;
    }
    tracked.first_bad = first_bad;
    tracked.onset = {.cause = cause.signature,
                     .time = first_bad.time,
                     .last_good = tracked.last_good->time,
                     .commit = first_bad.commit,
                     .model = cause.is_vague ? seen_.model : TextId::kEmpty,
                     .is_vague = cause.is_vague};
    // Tests come in the order of their ids, which depends on when they were first seen.
    tracked.exception = std::min(tracked.exception, cause.exception);
    return tracked;
  }

  // A test that is in a break of this cause in another GPU mode does not begin a second one.
  static BreakKey BreakInOtherMode(std::size_t index, const std::vector<Streak>& streaks, Signature cause) {
    const std::size_t modes = kGpuModes.size();
    for (std::size_t at = index - std::min(index, modes); at < streaks.size() && at <= index + modes; ++at) {
      const Streak& other = streaks[at];
      if (at == index || !other.test.IsSameInAnyMode(streaks[index].test) || other.failure == nullptr) continue;
      if (!other.causes.empty() && other.causes.back().key.cause == cause) return other.causes.back().key;
    }
    return {.cause = cause};
  }

  // A cause stands once it is a regression, or if it has been there as long as the test. Another then comes on top of
  // it.
  bool Stands(const CauseStreak& cause) { return !cause.key.IsOfBreak() || BreakOf(cause.key).is_regression; }

  void FollowCause(std::size_t index, std::vector<Streak>& streaks) {
    constexpr std::size_t kMostCauses = 8;
    Streak& streak = streaks[index];
    std::vector<CauseStreak>& causes = streak.causes;
    const TextId message = streak.failure->message;
    const NamedCause cause = namer_.Of(message);
    // A message's signature changes if a new model is called by one of its words.
    const auto known = std::ranges::find_if(causes, [&](const CauseStreak& it) {
      return it.key.cause == cause.signature || namer_.Of(it.message).signature == cause.signature;
    });
    if (known != causes.end()) {
      causes.erase(known + 1, causes.end());
    } else {
      // A break that only changes its message keeps its start. What follows an outage or a flake begins now.
      const TrackedBreak* before =
          !causes.empty() && causes.back().key.IsOfBreak() ? &BreakOf(causes.back().key) : nullptr;
      const bool begins_now = before != nullptr && (before->in_mass_failure || (before->is_flaky && !streak.is_flaky));
      if (!causes.empty() && (!Stands(causes.back()) || causes.size() == kMostCauses)) causes.pop_back();
      BreakKey key = BreakInOtherMode(index, streaks, cause.signature);
      if (!key.IsOfBreak())
        key = BeginCause(streak, cause, causes.empty() && !begins_now ? *streak.first_bad : *seen_.mark);
      causes.push_back({key});
    }
    causes.back().message = message;
    ++causes.back().failures;
    streak.had_other_cause <<= 1;
    streak.had_other_cause[0] = causes.size() > 1 && !Stands(causes.back());
  }

  BreakKey BeginCause(const Streak& streak, const NamedCause& cause, const RunMark& first_bad) {
    if (streak.causes.empty()) {
      if (!streak.last_good) return {.cause = cause.signature};
      TrackedBreak& tracked = Begin(cause, first_bad, *streak.last_good);
      tracked.deserves_alert = true;
      return tracked.key;
    }
    const std::string& outcomes = streak.row->outcomes;
    const auto before = std::find_if(outcomes.rbegin() + 1, outcomes.rend(), IsFailure);
    const auto age = std::min<std::size_t>(before - outcomes.rbegin(), history_.size() - 1);
    TrackedBreak& tracked = Begin(cause, first_bad, *history_.Mark(age));
    const std::string_view type = ExceptionType(cause.exception);
    tracked.deserves_alert |= !type.empty() && type != ExceptionType(namer_.Of(streak.causes.back().message).exception);
    tracked.deserves_alert |= streak.causes.back().known_issue;  // That cause has no alert to speak for this one.
    return tracked.key;
  }

  // The errors stay in their break for as long as the job has more than before, even once that is its usual size.
  void FollowErrors(const ErrorJump& errors) {
    const NamedCause unnamed{.signature = text::Fingerprint("unnamed errors"), .is_vague = true};
    if (errors.runs == 1 && errors.first_run == seen_.run && errors.last_good) {
      TrackedBreak& tracked = Begin(unnamed, *seen_.mark, *errors.last_good);
      tracked.deserves_alert = true;
      tracked.usual_errors = errors.usual;
    }
    for (TrackedBreak& tracked : breaks_) {
      if (tracked.key.cause != unnamed.signature) continue;
      const bool is_present_jump = errors.tests > 0 && errors.first_run == tracked.key.run;
      if (is_present_jump) std::tie(tracked.unnamed_errors, tracked.failures) = std::pair(errors.tests, errors.runs);
      const bool is_mended = seen_.complete && seen_.job.counts.Of(Status::kError) <= tracked.usual_errors;
      if (seen_.known_issue || is_mended || (!is_present_jump && !tracked.is_regression)) tracked.unnamed_errors = 0;
      tracked.has_ended = tracked.unnamed_errors == 0;
    }
  }

  // Returns why the test is not in the break at present. An incomplete job fixes nothing, so its tests stay.
  std::optional<Ending> AddTest(const Streak& streak, const CauseStreak& cause, TrackedBreak& tracked) {
    tracked.has_ended = false;
    tracked.failures = std::max(tracked.failures, streak.FailuresWith(cause));
    if (!IsFailure(LastSeen(streak.row->outcomes))) {
      const RunResults& results = history_.Results(0);
      const bool is_skipped = seen_.ids == TestIdForm::kMayBeCut ||
                              results.Find(results.FindModel(seen_.model), streak.test).outcome == Outcome::kSkipped;
      return is_skipped ? Ending::kSkipped : Ending::kRemoved;
    }
    if (streak.known_issue || cause.known_issue) return Ending::kKnown;
    tracked.mode = tracked.tests.empty() ? streak.test.mode : std::max(tracked.mode, streak.test.mode);
    tracked.tests.push_back(texts_.Get(streak.row->shown()));
    if (!streak.file.empty()) tracked.files[tracked.tests.back()] = streak.file;
    tracked.streaks.push_back(&streak);
    return std::nullopt;
  }

  const Observation& seen_;
  const TestHistory& history_;
  CauseNamer& namer_;
  text::Texts& texts_;
  std::vector<TrackedBreak>& breaks_;
};

}  // namespace

int CountTests(std::vector<const Streak*> tests) {
  std::ranges::sort(tests, {}, &Streak::test);
  const auto is_same = [](const Streak* a, const Streak* b) { return a->test.IsSameInAnyMode(b->test); };
  return static_cast<int>(std::unique(tests.begin(), tests.end(), is_same) - tests.begin());
}

const TrackedBreak* FindBreak(const std::vector<TrackedBreak>& breaks, const BreakKey& key) {
  return FindSorted(breaks, key, &TrackedBreak::key);
}

std::vector<EndedBreak> UpdateBreaks(const Observation& seen, const ErrorJump& errors, const TestHistory& history,
                                     CauseNamer& namer, text::Texts& texts, std::vector<Streak>& streaks,
                                     std::vector<TrackedBreak>& breaks) {
  return BreakFollower(seen, history, namer, texts, breaks).Update(errors, streaks);
}

}  // namespace tcid::analysis
