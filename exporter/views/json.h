#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "analysis/findings.h"
#include "history/timeline.h"

// The values that many JSON replies share. What is unknown is null, never zero or an empty string.
namespace tcid::views {

using Json = nlohmann::ordered_json;

template <typename Value>
Json OrNull(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}
Json TextOrNull(std::string_view text);

Json CountsJson(const Counts& counts);  // passed, failed, skipped and error
Json MarkJson(const RunMark& mark);     // time, commit and run

// An object with hardware, suite and branch, followed by the keys of `more`.
Json StreamJson(const StreamId& stream, const Json& more);
// A run's time, commit, id, and the `at` that names it. Null for no run.
Json RunAtJson(const history::Stream& stream, std::optional<std::size_t> position);

// Indented, with a newline at the end. Invalid UTF-8, which a request or a path may hold, is replaced.
std::string JsonText(const Json& json);

}  // namespace tcid::views
