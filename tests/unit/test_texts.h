#pragma once

#include <string_view>

#include "text/texts.h"

namespace tcid {

// The texts of all tests that have no store.
inline text::Texts& TestTexts() {
  static text::Texts texts;
  return texts;
}

inline TextId NameId(std::string_view name) { return TestTexts().Add(text::Texts::Kind::kName, name); }
inline TextId MessageId(std::string_view message) { return TestTexts().Add(text::Texts::Kind::kMessage, message); }

}  // namespace tcid
