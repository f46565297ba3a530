#pragma once

// Joins what began together, on any hardware or suite of a branch, into incidents. An id is made from what was true
// when the incident began, so it stays the same while models join and recover, and is the same on every replica.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/findings.h"
#include "results/stream_id.h"

namespace tcid::history {

class LatestRuns;
class RunView;

struct IncidentId {
  std::string id;  // The date of its start, and a hash of that time and its cause: "2026-03-01-5d6e7f80".
  Time start;
};

// The incident of an onset that joins no earlier one.
IncidentId IncidentBegunBy(const analysis::Onset& onset);

// The commits among which a break began, as one hardware and suite has seen them.
struct CommitRange {
  StreamId stream;
  RunMark first_bad;
  RunMark last_good;
};

// What the bisection of one of an incident's tests found.
struct IncidentVerdict : Verdict {
  std::string test;
};

// The incidents of the latest runs' breaks. It must not outlive them. Any method may throw StoreError.
class IncidentIds {
 public:
  explicit IncidentIds(const LatestRuns& latest);

  const IncidentId& Of(const analysis::Onset& onset);

  // When the first break of its incident began. A single failure that went away again lends it no date.
  Time StartOf(const analysis::Onset& onset);

  // The narrowest range that holds for a break of this stream: its own, or that of its incident on other hardware.
  CommitRange NarrowestRange(const StreamId& stream, const analysis::Break& broken);
  // The narrowest range in which any hardware has seen its incident begin.
  CommitRange RangeOfIncident(const StreamId& stream, const analysis::Break& broken);
  // Of the verdicts on its incident's failing tests, the one that says the most about this break. A break may have
  // another culprit if it began in another run of the stream, or elsewhere in a range that does not overlap, or in
  // another model with a vague cause.
  std::optional<IncidentVerdict> VerdictOf(const StreamId& stream, const analysis::Break& broken);
  // How many commits are known to lie in it. The count stops at a few hundred.
  std::size_t CommitsIn(const CommitRange& range);

 private:
  struct OpenBreak {
    const RunView* view;
    const analysis::ModelTests* model;
    const analysis::Break* broken;
  };

  std::vector<analysis::Onset> OnsetsOpenAt(const analysis::Onset& later) const;
  // For each stream, the range of its first break in the incident.
  const std::map<StreamId, CommitRange>& RangesOf(const analysis::Onset& onset);

  const LatestRuns& latest_;
  std::map<analysis::Signature, std::vector<OpenBreak>> open_;
  std::vector<OpenBreak> bisected_;  // Those of them that have a verdict.
  std::map<analysis::Onset, IncidentId> ids_;
  std::map<std::string, std::map<StreamId, CommitRange>> ranges_;         // By incident.
  std::map<std::pair<std::int64_t, std::int64_t>, std::size_t> commits_;  // By the numbers of a range's runs.
};

}  // namespace tcid::history
