#include <cctype>

#include "text/encoding.h"
#include "text/strings.h"
#include "views/report/document.h"

namespace tcid::views {
namespace {

constexpr std::size_t kJobSummaryBytes = 1'000'000;  // GitHub takes 1 MiB for a step.
constexpr int kMarkdownBarWidth = 10;
constexpr std::array kSquares{"🟥", "🟧", "🟩", "⬜"};  // In step with kBarStatuses.

std::string AsText(std::string_view words) {
  const std::string printable = text::Printable(words);
  std::string escaped;
  for (std::size_t at = 0; at < printable.size(); ++at) {
    const auto is_alphanumeric = [&](std::size_t index) {
      return index < printable.size() && std::isalnum(printable[index] & 0xFF) != 0;
    };
    const bool inside_word = printable[at] == '_' && is_alphanumeric(at - 1) && is_alphanumeric(at + 1);
    if (!inside_word && text::Contains("\\`*_[]<>|~&#!$@", {&printable[at], 1})) escaped += '\\';
    escaped += printable[at];
  }
  return escaped;
}

// Longer than any run of backticks in the text.
std::string FenceFor(std::string_view words, std::size_t least) {
  std::string fence(least, '`');
  while (text::Contains(words, fence)) fence += '`';
  return fence;
}

std::string CellText(const Cell& cell) {
  std::string bar;
  const std::array<int, 4> cells = BarCells(cell.bar.value_or(Counts()), kMarkdownBarWidth);
  for (std::size_t index = 0; index < cells.size(); ++index) {
    for (int count = 0; count < cells.at(index); ++count) bar += kSquares.at(index);
  }
  const bool strong = !cell.text.empty() && (cell.tone == Tone::kBad || cell.tone == Tone::kWarning);
  const std::string words = AsText(text::Trim(cell.text));
  return bar + (bar.empty() ? "" : " ") + (strong ? "**" + words + "**" : words);
}

class Markdown : public Document {
 public:
  void Heading(const std::string& text) override { Block("### " + AsText(text) + "\n"); }
  void Line(const std::string& text, Tone tone) override { Block(CellText({text, tone}) + "\n"); }

  void Table(const TableRow& headings, const std::vector<TableRow>& rows) override {
    std::string rule = "|";
    for (std::size_t column = 0; column < headings.size(); ++column) rule += "---|";
    Block(RowText(headings) + rule + "\n");
    for (const TableRow& row : rows) Append(RowText(row));
  }

  void Item(const std::string& id, const std::vector<std::string>& remarks, const std::string& quotation) override {
    const std::string code = text::Printable(id);
    const std::string ticks = FenceFor(code, 1);
    std::string item = "- " + ticks + " " + code + " " + ticks;
    for (const std::string& remark : remarks) item += "\\\n  " + AsText(remark);
    if (!quotation.empty()) {
      const std::string fence = FenceFor(quotation, 3);
      item += "\n  " + fence;
      for (const std::string_view line : text::Split(quotation, '\n')) item += "\n  " + text::Printable(line);
      item += "\n  " + fence;
    }
    Block(item + "\n");
  }

  void Key() override {
    std::string key;
    for (std::size_t index = 0; index < kSquares.size(); ++index) {
      key.append(index == 0 ? "" : " · ").append(kSquares.at(index)).append(" ").append(Name(kBarStatuses.at(index)));
    }
    Block(key + "\n");
  }

  std::string Finish() override { return full_ ? out_ + "\nThe rest does not fit in a job summary.\n" : out_; }

 private:
  static std::string RowText(const TableRow& row) {
    std::string line = "|";
    for (const Cell& cell : row) line += " " + CellText(cell) + " |";
    return line + "\n";
  }

  void Block(const std::string& markdown) { Append((out_.empty() ? "" : "\n") + markdown); }

  void Append(const std::string& markdown) {
    full_ = full_ || out_.size() + markdown.size() > kJobSummaryBytes;
    if (!full_) out_ += markdown;
  }

  std::string out_;
  bool full_ = false;
};

}  // namespace

std::unique_ptr<Document> MarkdownDocument() { return std::make_unique<Markdown>(); }

}  // namespace tcid::views
