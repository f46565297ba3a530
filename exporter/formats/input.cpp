#include "formats/input.h"

#include <algorithm>

#include "formats/parsers.h"
#include "text/encoding.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::formats {
namespace {

// The file's name decides. If it promises nothing, its start does.
Input::Syntax SyntaxOf(const Drop& drop, std::string_view start) {
  using Syntax = Input::Syntax;
  if (drop.kind == DropKind::kReportFolder) return Syntax::kOther;
  if (drop.kind == DropKind::kXml) return Syntax::kXml;
  if (drop.kind == DropKind::kResults || drop.kind == DropKind::kCollated || drop.kind == DropKind::kVerdicts) {
    return Syntax::kJson;
  }
  if (HasGoTestEvent(start)) return Syntax::kText;  // Each line is JSON, but the whole is not.
  if (drop.kind == DropKind::kMaybeResults) {
    if (StartsLikeCtrf(start)) return Syntax::kJson;
    return start.find('\0') == std::string_view::npos ? Syntax::kText : Syntax::kOther;
  }
  // An empty file goes to the JSON parser, which rejects it as truncated.
  if (start.empty() || start[0] == '\0' || start[0] == '{') return Syntax::kJson;
  return start[0] == '<' ? Syntax::kXml : Syntax::kText;
}

}  // namespace

Input::Input(Drop drop) : drop_(std::move(drop)) {
  drop_.path = text::RepairUtf8(std::move(drop_.path));
  if (drop_.bytes) start_ = text::Trim(PlainText(drop_.bytes->substr(0, 4096)));
  syntax_ = SyntaxOf(drop_, start_);
  if (syntax_ == Syntax::kOther) return;
  std::string bytes = std::move(drop_.bytes).value_or("");
  if (syntax_ == Syntax::kText) {
    text_ = PlainText(std::move(bytes));
    return;
  }
  const Result<void> parsed = syntax_ == Syntax::kXml ? xml_.Parse(std::move(bytes)) : json_.Parse(std::move(bytes));
  if (!parsed) syntax_error_ = parsed.error();
}

std::string PlainText(std::string bytes) {
  static const text::Pattern kColourCode(R"(\x1b\[[\d;]*m)");
  static const text::Pattern kLineEnd("\r\n?");
  std::string plain = text::Decode(std::move(bytes));
  kColourCode.ReplaceAll(plain, "");
  kLineEnd.ReplaceAll(plain, "\n");
  return plain;
}

std::string_view TakeLine(std::string_view& text) {
  std::string_view line = text::Before(text, "\n");
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  text::ConsumeSuffix(line, "\r");
  return line;
}

}  // namespace tcid::formats
