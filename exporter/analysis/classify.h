#pragma once

#include <string_view>
#include <unordered_map>

#include "config/config.h"
#include "results/classes.h"

namespace tcid::analysis {

// The line of a message or traceback that names the last exception, or else its first line that is more than
// a test's name or a place in the source.
std::string_view FinalException(std::string_view message);

// Sorts messages and skip reasons into their classes. The user's rules come first, and are searched for in the whole
// text. Ours look at a message's final exception alone.
//
// A run repeats a few texts many times, so answers are remembered: the settings and every text must outlive this.
class Classifier {
 public:
  explicit Classifier(const config::Analysis& settings) : settings_(settings) {}

  Cause CauseOf(std::string_view message);
  SkipReason ReasonOfSkip(std::string_view reason);

 private:
  const config::Analysis& settings_;
  std::unordered_map<std::string_view, Cause> causes_;
  std::unordered_map<std::string_view, SkipReason> reasons_;
};

}  // namespace tcid::analysis
