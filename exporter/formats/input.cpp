#include "formats/input.h"

#include "text/encoding.h"
#include "text/strings.h"

namespace tcid::formats {
namespace {

// The file's name decides. If it promises nothing, the first character does.
Input::Syntax SyntaxOf(DropKind kind, std::string_view start) {
  if (kind == DropKind::kReportFolder) return Input::Syntax::kOther;
  if (kind == DropKind::kXml) return Input::Syntax::kXml;
  if (kind == DropKind::kResults || kind == DropKind::kCollated) return Input::Syntax::kJson;
  // An empty file goes to the JSON parser, which rejects it as truncated.
  if (start.empty() || start[0] == '\0' || start[0] == '{') return Input::Syntax::kJson;
  return start[0] == '<' ? Input::Syntax::kXml : Input::Syntax::kOther;
}

}  // namespace

Input::Input(Drop drop) : drop_(std::move(drop)) {
  drop_.path = text::RepairUtf8(std::move(drop_.path));
  if (drop_.bytes) start_ = text::Trim(text::Decode(drop_.bytes->substr(0, 4096)));
  syntax_ = SyntaxOf(drop_.kind, start_);
  if (syntax_ == Syntax::kOther) return;
  std::string bytes = std::move(drop_.bytes).value_or("");
  const Result<void> parsed = syntax_ == Syntax::kXml ? xml_.Parse(std::move(bytes)) : json_.Parse(std::move(bytes));
  if (!parsed) syntax_error_ = parsed.error();
}

}  // namespace tcid::formats
