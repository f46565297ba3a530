#include "analysis/signature.h"

#include <cctype>

#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::analysis {
namespace {

bool IsLetterOrDigit(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }
bool IsCapital(char c) { return c >= 'A' && c <= 'Z'; }
bool IsSmallLetter(char c) { return c >= 'a' && c <= 'z'; }

// Whether a part of an identifier begins or ends at `at`, as in GPT2|LM|Head|Model and in qwen2|_|audio.
bool IsBetweenParts(std::string_view word, std::size_t at) {
  if (at == 0 || at == word.size() || !IsLetterOrDigit(word[at - 1]) || !IsLetterOrDigit(word[at])) return true;
  const bool begins_capitalised_part = at + 1 < word.size() && IsSmallLetter(word[at + 1]);
  return IsCapital(word[at]) && (!IsCapital(word[at - 1]) || begins_capitalised_part);
}

std::string LettersAndDigits(std::string_view name) {
  std::string plain = text::Lowercase(name);
  std::erase_if(plain, std::not_fn(IsLetterOrDigit));
  return plain;
}

// Replaces each match of `pattern` with what `replacement` makes of it.
template <typename Replacement>
std::string ReplaceEach(const text::Pattern& pattern, std::string_view rest, const Replacement& replacement) {
  std::string result;
  while (const auto match = pattern.Find(rest)) {
    const std::string_view found = (*match)[0];
    result.append(rest.data(), found.data()).append(replacement(found));
    rest.remove_prefix(found.data() + found.size() - rest.data());
  }
  return result.append(rest);
}

}  // namespace

std::string_view ExceptionType(std::string_view exception) {
  static const text::Pattern kType(
      R"(^((?:[A-Za-z_][\w$]*(?:\.|::)){0,12}\w{0,60}(?:Error|Exception|Warning|Timeout|Expired|Failed|Failure|Exit|Interrupt))(?:[:(]|$| \[))");
  if (exception.starts_with("assert ")) return "AssertionError";  // pytest leaves the type out.
  const auto match = kType.Find(exception);
  return match ? (*match)[1] : "";
}

void ExceptionMask::AddModel(std::string_view name) {
  // A model that is named after a module, such as tests.test_api, is known by the last part too.
  for (const std::string_view form : {name, name.substr(name.find_last_of("./") + 1)}) {
    if (std::string plain = LettersAndDigits(form); !plain.empty()) names_.insert(std::move(plain));
  }
}

bool ExceptionMask::HasModelName(std::string_view word) const {
  for (std::size_t begin = 0; begin < word.size(); ++begin) {
    if (!IsBetweenParts(word, begin)) continue;
    for (std::size_t end = begin + 1; end <= word.size(); ++end) {
      if (!IsBetweenParts(word, end)) continue;
      const std::string part = LettersAndDigits(word.substr(begin, end - begin));
      const auto name = names_.lower_bound(part);
      if (name == names_.end() || !name->starts_with(part)) break;
      if (*name == part) return true;
    }
  }
  return false;
}

std::string ExceptionMask::Apply(std::string_view exception) const {
  static const text::Pattern kPath(R"((?:\b[A-Za-z]:|\b[a-z]+:/)?[\w.~@+-]*(?:[/\\][\w.~@+%=?&:#-]*[\w~])+[/\\]?)");
  static const text::Pattern kWord(R"(\w+(?:-\w+)*)");
  static const text::Pattern kHash(R"(0x[0-9a-fA-F]+|[0-9a-fA-F]{7,}(?:-[0-9a-fA-F]{4,})*)");
  // A list of numbers is masked whole, so that its length does not matter, and so is a size with its unit.
  static const text::Pattern kNumbers(
      R"([-+]?\d+(?:\.\d*)?(?:e[-+]?\d+)?(?:[, x]+[-+]?\d+(?:\.\d*)?(?:e[-+]?\d+)?)*(?: ?(?:[KMGT]i?B|bytes|m?s)\b)?)");

  const std::string_view type = exception.starts_with(ExceptionType(exception)) ? ExceptionType(exception) : "";
  std::string masked = ReplaceEach(kPath, exception.substr(type.size()), [](std::string_view) { return "*"; });
  masked = ReplaceEach(kWord, masked, [this](std::string_view word) -> std::string_view {
    if (kHash.MatchesWhole(word)) return "0";
    return HasModelName(word) ? "*" : word;
  });
  return std::string(type) + ReplaceEach(kNumbers, masked, [](std::string_view) { return "#"; });
}

}  // namespace tcid::analysis
