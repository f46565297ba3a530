#pragma once

#include <string_view>
#include <utility>

#include "results/report.h"
#include "results/run.h"
#include "text/texts.h"

namespace tcid::fuzz {

// Aborts unless the promise holds.
void Require(bool holds, std::string_view promise);

// Judged by another implementation than the one that repairs text.
void RequireUtf8(std::string_view text, std::string_view what);

// Valid text, no negative or absurd number, no index out of range.
void RequireSound(const Report& report);

// The same, and nothing that would give two series the same labels.
void RequireSound(const Run& run, text::Texts& texts);

// Splits an input that stands for several things at its first `separator`.
std::pair<std::string_view, std::string_view> Cut(std::string_view input, std::string_view separator);

}  // namespace tcid::fuzz
