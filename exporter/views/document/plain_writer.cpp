#include "views/document/plain_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace tcid::views {
namespace {

bool IsSeparator(const Span& span) {
  if (span.style != Span::Style::kWords) return span.style == Span::Style::kNewLine;
  return span.words == " " || span.words == " · ";
}

// Without what only a page has, and without the separators that this leaves alone.
Text Writable(const Text& text) {
  Text kept;
  for (const Span& span : text.spans) {
    if (span.style == Span::Style::kPicture && !std::holds_alternative<Bar>(span.picture)) continue;
    if (span.style == Span::Style::kLink && !IsPlainUrl(span.url)) continue;
    if (IsSeparator(span) && !kept.empty() && IsSeparator(kept.spans.back())) {
      if (span.style == Span::Style::kNewLine) kept.spans.back() = span;
    } else if (!IsSeparator(span) || !kept.empty()) {
      kept.spans.push_back(span);
    }
  }
  if (!kept.empty() && IsSeparator(kept.spans.back())) kept.spans.pop_back();
  return kept;
}

Table Writable(Table table) {
  for (std::vector<Text>& row : table.rows) {
    for (Text& cell : row) cell = Writable(cell);
  }
  Table kept{.rows = std::vector<std::vector<Text>>(table.rows.size())};
  for (const std::size_t column : ColumnsInUse(table)) {
    kept.columns.push_back({table.columns[column].heading.Words(), table.columns[column].width});
    for (std::size_t row = 0; row < table.rows.size(); ++row)
      kept.rows[row].push_back(std::move(table.rows[row][column]));
  }
  return kept;
}

}  // namespace

std::string PlainWriter::Write(const Document& document, std::string_view how_to_see_all) {
  how_to_see_all_ = how_to_see_all;
  WriteSection(document);
  if (has_bars_) WriteLine(Dim("The numbers beside a bar are passed/failed/error/skipped."));
  return Finish();
}

void PlainWriter::WriteSection(const Section& section) {
  if (section.only_on_page) return;
  const Text note = Writable(section.note);
  if (!section.title.empty()) WriteHeading(Writable(section.title) + (note.empty() ? Text() : Dim(" (" + note + ")")));
  for (const Block& block : section.blocks) {
    if (!block.IsEmpty()) WriteBlock(block);
  }
}

void PlainWriter::WriteBlock(const Block& block) {
  const auto write_lines = [this](const Text& text) {
    for (const Text& line : LinesOf(Writable(text))) WriteLine(line);
  };
  if (const auto* paragraph = std::get_if<Paragraph>(&block.part)) write_lines(paragraph->text);
  if (const auto* notice = std::get_if<Notice>(&block.part)) write_lines(Text(notice->text).In(notice->tone));
  if (const auto* item = std::get_if<Item>(&block.part)) {
    WriteItem({Writable(item->title), LinesOf(Writable(Lines(item->remarks))), item->quotation});
  }
  if (const auto* table = std::get_if<Table>(&block.part)) WriteTable(Writable(*table));
  if (const auto* more = std::get_if<More>(&block.part)) {
    WriteLine(Dim(fmt::format("and {} more; {}", more->left_out, how_to_see_all_)));
  }
  if (const auto* section = std::get_if<Section>(&block.part)) WriteSection(*section);
}

void PlainWriter::WriteAsList(const Table& table) {
  for (const std::vector<Text>& row : table.rows) {
    std::vector<Text> facts;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const Text& heading = table.columns[column].heading;
      const Text label = heading.empty() || row[column].empty() ? Text() : Dim(heading + ": ");
      facts.push_back(label + Joined(LinesOf(row[column]), ", "));
    }
    constexpr std::size_t kLongestLine = 110;
    const Text on_one_line = Joined(facts, "; ");
    std::vector<Text> lines =
        LinesOf(Lines({row.front(), on_one_line.Words().size() > kLongestLine ? Lines(facts) : on_one_line}));
    WriteItem({lines.front(), {lines.begin() + 1, lines.end()}});
  }
}

std::vector<Text> PlainWriter::LinesOf(const Text& text) {
  std::vector<Text> lines(text.empty() ? 0 : 1);
  for (const Span& span : text.spans) {
    if (span.style == Span::Style::kNewLine) {
      lines.emplace_back();
    } else {
      lines.back() += span;
    }
  }
  return lines;
}

std::string PlainWriter::DrawBar(const Bar& bar, int width) {
  const Counts& counts = bar.counts;
  std::string missing = bar.missing_tests > 0 ? fmt::format("{} missing", bar.missing_tests) : "";
  if (counts.Total() == 0) return missing;
  has_bars_ = true;
  std::array<int, kBarStatuses.size()> marks{};
  for (std::size_t status = 0; status < marks.size(); ++status) {
    const std::int64_t count = counts.Of(kBarStatuses.at(status));
    marks.at(status) = count == 0 ? 0 : std::max(1, static_cast<int>(width * count / counts.Total()));
  }
  *std::ranges::max_element(marks) += width - std::reduce(marks.begin(), marks.end());
  std::string drawn;
  for (std::size_t status = 0; status < marks.size(); ++status) drawn += Marks(status, marks.at(status));
  const auto of = [&counts](Status status) { return counts[status] ? std::to_string(*counts[status]) : "?"; };
  return fmt::format("{} {}/{}/{}/{}{}", drawn, of(Status::kPassed), of(Status::kFailed), of(Status::kError),
                     of(Status::kSkipped), missing.empty() ? "" : ", " + missing);
}

}  // namespace tcid::views
