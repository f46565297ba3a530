#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "config/config.h"
#include "results/classes.h"
#include "text/texts.h"

namespace tcid::analysis {

// The line of a message or traceback that names the last exception, or else its first line that is more than
// a test's name or a place in the source.
std::string_view FinalException(std::string_view message);

// Sorts messages and skip reasons into their classes. The user's rules come first, and are searched for in the whole
// text. Ours look at a message's final exception alone.
//
// Runs repeat a few texts many times, so answers are remembered. The settings and the texts must outlive this.
class Classifier {
 public:
  Classifier(const config::Analysis& settings, text::Texts& texts) : settings_(settings), texts_(texts) {}

  Cause CauseOf(TextId message);
  SkipReason ReasonOfSkip(TextId reason);

 private:
  const config::Analysis& settings_;
  text::Texts& texts_;
  std::unordered_map<TextId, Cause> causes_;
  std::unordered_map<TextId, SkipReason> reasons_;
};

// The built-in rules for a failure's final exception, which must be in lower case. The first match wins. Thread-safe.
const std::vector<config::Rule<Cause>>& BuiltInCauseRules();

// The built-in rules for a skip's reason, which must be in lower case. The first match wins. Thread-safe.
const std::vector<config::Rule<SkipReason>>& BuiltInSkipRules();

}  // namespace tcid::analysis
