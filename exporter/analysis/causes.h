#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/signature.h"
#include "analysis/state.h"

// Gives each break the signature of its cause, and tells since when each cause has been at work in a stream.
// history/incident_ids.h joins the streams' causes into incidents.
namespace tcid::analysis {

// The signature of something that only its run explains, such as the breaks with no message that began in that run.
Signature SignatureOfRun(std::string_view kind, std::string_view hardware, std::string_view suite, const RunMark& run);

// Names the causes of one run's breaks. Its arguments must outlive it.
class CauseNamer {
 public:
  CauseNamer(const Run& run, const AnalysisState& state, text::Texts& texts)
      : run_(run), state_(state), texts_(texts) {}

  // Sets the exception and the signature of a break from the message that most of its tests give. A regression keeps
  // those that it was confirmed with, so that its alert stays the same one.
  void Name(const std::vector<Streak>& streaks, TrackedBreak& tracked);

 private:
  Signature SignatureOf(const std::string& exception);

  const Run& run_;
  const AnalysisState& state_;
  text::Texts& texts_;
  ExceptionMask mask_;                           // Filled when it is first needed.
  std::map<std::string, Signature> signatures_;  // By exception. In a mass failure many breaks have the same.
};

// Lists the causes of the run's breaks in its summary. A cause that had an alert in the run before keeps its start.
// A mass failure and a jump of the failure rate are put down to the largest cause at the time they open.
void ListCauses(const Run& run, AnalysisState& state, Findings& findings);

}  // namespace tcid::analysis
