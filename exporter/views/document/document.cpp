#include "views/document/document.h"

#include <algorithm>

#include "text/pattern.h"

namespace tcid::views {

bool Block::IsEmpty() const {
  if (const auto* paragraph = std::get_if<Paragraph>(&part)) return paragraph->text.empty();
  if (const auto* notice = std::get_if<Notice>(&part)) return notice->text.empty();
  if (const auto* table = std::get_if<Table>(&part)) return table->rows.empty();
  if (const auto* more = std::get_if<More>(&part)) return more->left_out == 0;
  const auto* section = std::get_if<Section>(&part);
  return section != nullptr && std::ranges::all_of(section->blocks, &Block::IsEmpty);
}

std::vector<std::size_t> ColumnsInUse(const Table& table) {
  std::vector<std::size_t> used;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const auto has_cell = [column](const std::vector<Text>& row) { return !row.at(column).empty(); };
    if (std::ranges::any_of(table.rows, has_cell)) used.push_back(column);
  }
  return used;
}

bool IsPlainUrl(std::string_view url) {
  static const text::Pattern kUrl(R"((?i:https?)://[^\x00-\x20\x7F-\x{10FFFF}<>\\`]+)");
  return !url.starts_with('/') && !url.empty() && kUrl.MatchesWhole(url);
}

}  // namespace tcid::views
