#include "history/questions/search_words.h"

#include <fmt/core.h>

#include <limits>

#include "text/strings.h"

namespace tcid::history {
namespace {

constexpr std::size_t kMostSearchBytes = 2000;

std::string ExpressionOfWord(std::string_view word) {
  static const text::Pattern kPunctuation("[[:punct:]]");
  static const text::Pattern kHyphenOrUnderscore(R"(\\[-_])");
  static const text::Pattern kSpace(R"(\s+)");
  std::string expression(word);
  kPunctuation.ReplaceAll(expression, R"(\\\0)");
  kHyphenOrUnderscore.ReplaceAll(expression, "[-_]");
  kSpace.ReplaceAll(expression, R"(\\s+)");
  return "(?i)" + expression;
}

}  // namespace

Result<SearchWords> SearchWords::Parse(std::string_view typed) {
  if (typed.size() > kMostSearchBytes) {
    return Fail(Fault::kOverLimit, fmt::format("a search may have at most {} bytes", kMostSearchBytes));
  }
  static const text::Pattern kPhraseOrWord(R"("[^"]*"|\S+)");
  if (!text::Pattern::Compile(ExpressionOfWord(typed))) {
    return Fail(Fault::kMalformed, "the words to search for are not UTF-8");
  }
  SearchWords words;
  for (std::string_view word : kPhraseOrWord.FindAll(typed)) {
    const bool is_phrase = word.size() > 1 && word.starts_with('"') && word.ends_with('"');
    if (is_phrase) word = text::Trim(word.substr(1, word.size() - 2));
    // A long message that is pasted in is found by its first words.
    if (word.empty() || words.words_.size() == std::numeric_limits<std::uint64_t>::digits) continue;
    words.all_ |= Found{1} << words.words_.size();
    words.words_.emplace_back(ExpressionOfWord(word));
  }
  if (words.words_.empty()) return Fail(Fault::kMalformed, "there is no word to search for");
  return words;
}

SearchWords::Found SearchWords::FoundIn(std::string_view text) const {
  Found found = 0;
  for (std::size_t word = 0; word < words_.size(); ++word) {
    if (words_[word].IsFoundIn(text)) found |= Found{1} << word;
  }
  return found;
}

}  // namespace tcid::history
