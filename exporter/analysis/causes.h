#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/findings.h"
#include "analysis/signature.h"
#include "text/texts.h"

namespace tcid::analysis {

// What the failures with one message have in common with others.
struct NamedCause {
  Signature signature = 0;
  std::string exception;  // The message's final one, cut short. May be empty.
  bool is_vague = false;  // It says no more than `assert 1 == 2` does, so unrelated failures have it too.
};

// The part of a message that tells its cause: the final exception, cut short.
std::string ExceptionOfCause(std::string_view message);

// Tells the cause of each message. Runs repeat a few messages many times, so answers are remembered.
class CauseNamer {
 public:
  // The texts must outlive it.
  explicit CauseNamer(text::Texts& texts) : texts_(texts) {}

  // The models whose names are no part of a cause.
  void SetModels(std::vector<std::string> names);

  // Valid until the next call.
  const NamedCause& Of(TextId message);
  const NamedCause& OfException(std::string exception);  // From ExceptionOfCause.

 private:
  text::Texts& texts_;
  std::vector<std::string> models_;
  std::optional<ExceptionMask> mask_;  // Made when it is first needed.
  std::unordered_map<TextId, const NamedCause*> by_message_;
  std::unordered_map<std::string, NamedCause> by_exception_;
};

}  // namespace tcid::analysis
