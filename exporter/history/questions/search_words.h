#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "results/result.h"
#include "text/pattern.h"

namespace tcid::history {

// The words of a search. Each is looked for as it is typed, but in any letter case, and with - and _ alike.
// Words in double quotes count as one, and must follow each other.
class SearchWords {
 public:
  // A bit for each word.
  using Found = std::uint64_t;

  // Refuses text with no word, too much text, and text that is not UTF-8.
  static Result<SearchWords> Parse(std::string_view typed);

  Found FoundIn(std::string_view text) const;
  bool AreAll(Found found) const { return found == all_; }

 private:
  std::vector<text::Pattern> words_;
  Found all_ = 0;
};

}  // namespace tcid::history
