#include <algorithm>

#include "text/encoding.h"
#include "text/pattern.h"
#include "text/strings.h"
#include "views/document/plain_writer.h"
#include "views/document/writers.h"

namespace tcid::views {
namespace {

std::size_t WidthOnScreen(std::string painted) {
  static const text::Pattern kColour(R"(\x1b\[\d+m)");
  kColour.ReplaceAll(painted, "");
  return text::CountCharacters(painted);
}

class TerminalWriter : public PlainWriter {
 public:
  explicit TerminalWriter(Palette palette) : palette_(palette) {}

 private:
  void WriteHeading(const Text& title) override {
    out_ += (out_.empty() ? "" : "\n") + Painted(Inline(title), "1") + "\n";
  }

  void WriteLine(const Text& line) override { out_ += "  " + Inline(line) + "\n"; }

  void WriteItem(const Item& item) override {
    WriteLine(item.title);
    for (const Text& remark : item.remarks) out_ += "      " + Inline(remark) + "\n";
    if (item.quotation.empty()) return;
    for (const std::string_view line : text::Split(item.quotation, '\n')) {
      out_ += "      │ " + text::Printable(line) + "\n";
    }
  }

  void WriteTable(const Table& table) override {
    if (table.columns.front().width == Column::Width::kLong) return WriteAsList(table);
    std::vector<std::vector<std::string>> lines(1);  // A row has as many as its tallest cell.
    for (const Column& column : table.columns) lines.front().push_back(Inline(Dim(column.heading)));
    for (const std::vector<Text>& row : table.rows) {
      const std::size_t first = lines.size();
      for (std::size_t column = 0; column < row.size(); ++column) {
        const std::vector<Text> parts = LinesOf(row[column]);
        lines.resize(std::max(lines.size(), first + parts.size()), std::vector<std::string>(row.size()));
        for (std::size_t line = 0; line < parts.size(); ++line) lines[first + line][column] = Inline(parts[line]);
      }
    }
    std::vector<std::size_t> widths(table.columns.size());
    for (const std::vector<std::string>& cells : lines) {
      for (std::size_t at = 0; at < cells.size(); ++at) widths[at] = std::max(widths[at], WidthOnScreen(cells[at]));
    }
    for (const std::vector<std::string>& cells : lines) {
      for (std::size_t at = 0; at < cells.size(); ++at) {
        out_.append("  " + cells[at]).append(widths[at] - WidthOnScreen(cells[at]), ' ');
      }
      out_.replace(out_.find_last_not_of(' ') + 1, std::string::npos, "\n");
    }
  }

  // Each status has a mark of its own, for terminals without colour.
  std::string Marks(std::size_t status, int count) const override {
    constexpr std::array kMarks{"█", "▓", "━", "·"};
    constexpr std::array kColours{"31", "33", "32", "2"};
    std::string marks;
    while (count-- > 0) marks += kMarks.at(status);
    return Painted(marks, kColours.at(status));
  }

  std::string Finish() override { return std::move(out_); }

  std::string Inline(const Text& text) {
    constexpr int kBarWidth = 16;
    constexpr std::array kColours{"", "2", "32", "35", "31"};
    std::string line;
    for (const Span& span : text.spans) {
      std::string words = span.style == Span::Style::kTag ? "[" + span.words + "]" : span.words;
      if (span.style == Span::Style::kLink) words += ": " + span.url;
      line += Painted(text::Printable(words), kColours.at(static_cast<std::size_t>(span.tone)));
      if (const auto* bar = std::get_if<Bar>(&span.picture)) line += DrawBar(*bar, kBarWidth);
    }
    return line;
  }

  std::string Painted(const std::string& words, const std::string& colour) const {
    const bool is_plain = palette_ == Palette::kNone || colour.empty() || words.empty();
    return is_plain ? words : "\x1b[" + colour + "m" + words + "\x1b[0m";
  }

  Palette palette_;
  std::string out_;
};

}  // namespace

std::string ForTerminal(const Document& document, Palette palette, std::string_view how_to_see_all) {
  return TerminalWriter(palette).Write(document, how_to_see_all);
}

}  // namespace tcid::views
