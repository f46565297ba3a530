#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/findings.h"
#include "config/config.h"
#include "history/findings_cache.h"
#include "runs/run_plan.h"

namespace tcid::history {

struct PastRun {
  RunKey key = 0;
  std::shared_ptr<const analysis::RunSummary> summary;
  std::string stable_id;
  std::optional<Time> next_due;
  Time published_at;  // From when /metrics shows it. Strictly increasing within a stream.
};

// What an unfinished run is waiting for.
enum class MissingPart { kResultsFile, kGpuMode, kModels };

struct HeldRun {
  std::string id;
  MissingPart missing = MissingPart::kModels;
  std::string waits_for;  // For a person: "model_results.json".
  Time until;
};

struct Stream {
  runs::StreamId id;
  std::vector<PastRun> runs;  // Oldest first. Never empty.
  std::optional<HeldRun> held;
  bool findings_pending = false;  // A first import is under way, and only the newest run is here.
};

// Every run that is served, now or for the past. Immutable once it is published, and then safe to share.
struct Timeline {
  std::shared_ptr<const config::Config> config;
  std::shared_ptr<FindingsCache> findings;
  std::vector<Stream> streams;          // By hardware and suite.
  std::map<std::string, Time> awaited;  // Hardware that has never delivered, and when it is overdue.

  // The times at which some run takes effect, in order.
  std::vector<Time> ChangeTimes() const;
};

std::string_view Name(MissingPart missing);

}  // namespace tcid::history
