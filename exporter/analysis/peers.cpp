#include "analysis/peers.h"

#include <algorithm>

#include "analysis/job_size.h"

namespace tcid::analysis {

namespace {

// When the gap to a larger peer opened. Empty if it is an old one, which is how the two hardwares are set up.
std::optional<Time> StartOfNewGap(const ModelOnHardware& own, const ModelFindings& peer,
                                  const config::Thresholds& thresholds) {
  const SteadySize& size = own.model->steady;
  const auto is_young = [&](const SteadySize& it) { return !it.before && it.runs <= thresholds.hold_runs; };
  if (is_young(size)) return size.since;
  if (is_young(peer.steady)) return peer.steady.since;

  // Otherwise the peer must have grown, and this hardware must have run since. If this one shrank, it is `short`.
  if (!peer.steady.before || peer.steady.runs > thresholds.hold_runs || own.run->time < peer.steady.since) {
    return std::nullopt;
  }
  const bool grew_too = size.before && size.runs <= 2 * thresholds.hold_runs;
  const bool was_behind = IsShortOf(own.model->counts, *peer.steady.before, thresholds) ||
                          (grew_too && IsShortOf(*size.before, *peer.steady.before, thresholds));
  return was_behind ? std::nullopt : std::optional(peer.steady.since);
}

// Under its whole or its cut id.
bool HasTest(const std::vector<FailingTest>& failing, std::string_view id, TestIdForm ids) {
  const auto stem = [ids](std::string_view test) { return ids == TestIdForm::kMayBeCut ? CutId(test) : test; };
  auto other = std::ranges::lower_bound(failing, stem(id), {}, &FailingTest::test);
  for (; other != failing.end() && stem(other->test) == stem(id); ++other) {
    if (other->test == id || other->test == stem(id) || id == stem(id)) return true;
  }
  return false;
}

}  // namespace

Completeness CompletenessAmong(const ModelOnHardware& own, Peers peers, const config::Thresholds& thresholds) {
  const ModelFindings& model = *own.model;
  if (model.incomplete != Incomplete::kNo) return {model.incomplete, model.incomplete_since};
  if (!own.run->gaps.empty()) return {ReasonOf(own.run->gaps.front()), own.run->time};
  std::optional<Time> start;
  for (const ModelOnHardware& peer : peers) {
    // Without the skips, totals differ for the good reason that each hardware skips other tests.
    const bool comparable = model.counts[Status::kSkipped] && peer.model->counts[Status::kSkipped] &&
                            peer.model->incomplete == Incomplete::kNo;
    if (!comparable || !IsShortOf(model.counts, peer.model->counts, thresholds)) continue;
    const std::optional<Time> gap = StartOfNewGap(own, *peer.model, thresholds);
    // It is a standing gap if it is one to any peer: another hardware that catches up with that peer is no news.
    if (!gap) return {};
    start = std::min(*gap, start.value_or(*gap));
  }
  return start ? Completeness{Incomplete::kBehindPeer, *start} : Completeness();
}

bool IsHardwareOnly(const FailingTest& test, Peers peers) {
  bool fails_elsewhere = false;
  bool ran_elsewhere = false;
  for (const ModelOnHardware& peer : peers) {
    fails_elsewhere |= HasTest(peer.tests->failing, test.test, peer.run->ids);
    ran_elsewhere |= peer.model->incomplete == Incomplete::kNo && peer.run->time >= Midnight(test.first_bad->time) &&
                     (test.status != Status::kError || peer.tests->names_errors) &&
                     (test.mode == GpuMode::kUnknown || peer.model->by_mode[test.mode][Status::kFailed]);
  }
  return ran_elsewhere && !fails_elsewhere;
}

}  // namespace tcid::analysis
