#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "results/report.h"
#include "text/pattern.h"

namespace tcid::runs {

// Whether the record stands for a whole module or class. pytest writes one for a module that it could not collect, or
// skipped.
bool NamesModule(const Case& record, std::string_view suite);

// A suite's name without the timestamp that some runners append.
std::string_view StableSuiteName(std::string_view suite);

// The model that `pattern`, or else the default pattern, finds in a JUnit record. Where there is none, the test's
// module or suite. The parsers of other formats have made that their suite. Never empty.
std::string ModelOf(const Case& record, Format format, std::string_view suite,
                    const std::optional<text::Pattern>& pattern);

}  // namespace tcid::runs
