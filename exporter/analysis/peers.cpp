#include "analysis/peers.h"

#include <algorithm>

#include "analysis/job_size.h"
#include "analysis/test_id.h"

namespace tcid::analysis {

Incomplete CompletenessBeside(const ModelFindings& model, Peers peers, const config::Thresholds& thresholds) {
  if (model.incomplete != Incomplete::kNo) return model.incomplete;
  const bool behind = std::ranges::any_of(peers, [&](const ModelOnHardware& peer) {
    // Without the skips, totals differ for the good reason that each hardware skips other tests.
    return model.counts[Status::kSkipped] && peer.model->counts[Status::kSkipped] &&
           IsShortOf(model.counts, peer.model->counts, thresholds) &&
           std::min(model.steady_runs, peer.model->steady_runs) <= thresholds.hold_runs &&
           peer.model->incomplete == Incomplete::kNo;
  });
  return behind ? Incomplete::kBehindPeer : Incomplete::kNo;
}

bool IsHardwareOnly(const FailingTest& test, Peers peers) {
  bool fails_elsewhere = false;
  bool has_witness = false;
  for (const ModelOnHardware& peer : peers) {
    ForEachSameTest(peer.tests->failing, test.test, peer.run->ids, [&](const FailingTest&) { fails_elsewhere = true; });
    has_witness |= peer.model->incomplete == Incomplete::kNo && peer.run->time >= Midnight(test.first_bad.time) &&
                   (test.status != Status::kError || peer.tests->names_errors) &&
                   (test.mode == GpuMode::kUnknown || peer.model->by_mode[test.mode][Status::kFailed]);
  }
  return has_witness && !fails_elsewhere;
}

std::vector<std::string> NeverRun(const ModelOnHardware& own, Peers peers) {
  std::vector<std::string> tests = own.tests->skipped;
  for (const ModelOnHardware& peer : peers) {
    std::erase_if(tests,
                  [&](const std::string& test) { return !std::ranges::binary_search(peer.tests->skipped, test); });
  }
  return tests;
}

}  // namespace tcid::analysis
