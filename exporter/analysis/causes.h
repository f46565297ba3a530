#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/breaks.h"
#include "analysis/signature.h"

// Gives each break the signature of its cause, and tells since when each cause has been at work in a stream.
// history/incidents.h joins the streams' causes into incidents.
namespace tcid::analysis {

// The signature of something that only its run explains, such as the breaks with no message that began in that run.
Signature SignatureOfRun(std::string_view kind, std::string_view hardware, std::string_view suite, const RunMark& run);

// Sets the exception and the signature of a break from the message that most of its tests give. A regression keeps
// those that it was confirmed with, so that its alert stays the same one.
void NameCause(const Run& run, const std::vector<FailingTest>& failing, const ExceptionMask& mask,
               TestsHistory& history, TrackedBreak& tracked);

// The signature with the most failing tests among the breaks that began last. Empty if there is no break.
std::optional<Signature> LargestRecentCause(const std::vector<const TrackedBreak*>& breaks);

// The causes of one run. A cause that was reported in the run before keeps its start.
class CauseList {
 public:
  // `reported_before` is what reported() returned for the run before.
  explicit CauseList(CauseStarts reported_before) : before_(std::move(reported_before)) {}

  void AddReported(Signature signature, Time start);
  // For a break that is not confirmed yet.
  void AddUnconfirmed(Signature signature, Time start);

  const CauseStarts& reported() const { return reported_; }
  CauseStarts all() const;

 private:
  void AddTo(CauseStarts& starts, Signature signature, Time start) const;

  const CauseStarts before_;
  CauseStarts reported_;
  CauseStarts unconfirmed_;
};

}  // namespace tcid::analysis
