#include "analysis/classify.h"

#include <algorithm>

#include "text/strings.h"

namespace tcid::analysis {
namespace {

using config::Rule;
using text::Pattern;

template <typename Class>
std::optional<Class> FirstMatch(const std::vector<Rule<Class>>& rules, std::string_view text) {
  const auto rule = std::ranges::find_if(rules, [text](const Rule<Class>& it) { return it.pattern.IsFoundIn(text); });
  return rule == rules.end() ? std::nullopt : std::optional(rule->result);
}

// Go, Rust and GoogleTest print the test's name or its place in the source before they say what went wrong.
std::string_view FirstLineWithContent(std::string_view message) {
  static const Pattern kHeading(R"(^$|^(=== (RUN|PAUSE|CONT|NAME)|--- FAIL:) |^thread .* panicked at \S+:$)"
                                R"(|^\S+\.\w+:\d+(:|: Failure)?$|^Failed$)");
  for (std::string_view rest = message; !rest.empty();) {
    const std::string_view line = text::Before(rest, "\n");
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (!kHeading.IsFoundIn(text::Trim(line))) return text::Trim(line);
  }
  return text::Trim(text::Before(message, "\n"));
}

}  // namespace

std::string_view FinalException(std::string_view message) {
  static const Pattern kException(R"(^(?:E {1,3}|Caused by: )?[\w.$]*(?:Error|Exception|Timeout|Expired|Failed)(?::|$))"
                                  R"(|^E {1,7}(?:assert |[\w.]*(?:Error|Exception)(?::|$)))");
  message = text::Trim(message);
  for (std::string_view rest = message; text::Contains(rest, "\n");) {
    std::string_view line = rest.substr(rest.rfind('\n') + 1);
    rest.remove_suffix(line.size() + 1);
    if (!kException.IsFoundIn(line)) continue;
    if (!text::ConsumePrefix(line, "E ")) text::ConsumePrefix(line, "Caused by:");
    return text::Trim(line);
  }
  return FirstLineWithContent(message);
}

Cause Classifier::CauseOf(TextId message) {
  constexpr std::size_t kMostRemembered = 10'000;
  if (const auto known = causes_.find(message); known != causes_.end()) return known->second;
  if (causes_.size() == kMostRemembered) causes_.clear();
  const std::string text = texts_.Get(message);
  auto cause = FirstMatch(settings_.causes, text);
  if (!cause) cause = FirstMatch(BuiltInCauseRules(), text::Lowercase(FinalException(text)));
  return causes_[message] = cause.value_or(Cause::kOther);
}

SkipReason Classifier::ReasonOfSkip(TextId reason) {
  if (const auto known = reasons_.find(reason); known != reasons_.end()) return known->second;
  const std::string text = texts_.Get(reason);
  auto found = FirstMatch(settings_.skip_reasons, text);
  if (!found) found = FirstMatch(BuiltInSkipRules(), text::Lowercase(text));
  return reasons_[reason] = found.value_or(SkipReason::kOther);
}

}  // namespace tcid::analysis
