#pragma once

#include <string_view>

#include "config/config.h"
#include "results/drop.h"
#include "results/result.h"

namespace tcid::sources {

// Whether a file or folder name is hidden, or belongs to a program that is still writing, such as rsync or an editor.
bool IsTemporary(std::string_view name);

// What the file at a relative path promises to be, judged by the path alone. If the source does not want it, the
// error says why.
Result<DropKind> Select(std::string_view path, const config::Source& source);

// Whether the source's `suites` setting keeps `suite`.
bool WantsSuite(const config::Source& source, std::string_view suite);

}  // namespace tcid::sources
