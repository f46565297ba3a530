#pragma once

#include <span>
#include <string_view>

namespace tcid::views {

struct EmbeddedFile {
  std::string_view name;  // Without its folder: "layout.css".
  std::string_view text;
};

// The style sheets of document/, and docs/runbooks.md, as they were at build time.
std::span<const EmbeddedFile> EmbeddedFiles();

}  // namespace tcid::views
