#pragma once

#include <span>

#include "analysis/findings.h"
#include "config/config.h"

// Compares a model with the same model on other hardware. These findings change when the other hardware's run arrives,
// so they are no part of a run's own.
namespace tcid::analysis {

// A model in the present run of one hardware.
struct ModelOnHardware {
  const RunSummary* run = nullptr;
  const ModelFindings* model = nullptr;
  const ModelTests* tests = nullptr;  // Not needed for CompletenessAmong.
};
using Peers = std::span<const ModelOnHardware>;

struct Completeness {
  Incomplete reason = Incomplete::kNo;
  Time since;
};

// The model's own reason; or else that of a gap in its run, since any test may be in the part that is missing; or else
// kBehindPeer if another hardware has lately begun to run markedly more of its tests.
Completeness CompletenessAmong(const ModelOnHardware& own, Peers peers, const config::Thresholds& thresholds);

// Whether the test fails nowhere else, and some other hardware has run the model whole since it began to fail.
bool IsHardwareOnly(const FailingTest& test, Peers peers);

}  // namespace tcid::analysis
