#include <cctype>

#include "text/encoding.h"
#include "text/pattern.h"
#include "text/strings.h"
#include "views/document/plain_writer.h"
#include "views/document/writers.h"

namespace tcid::views {
namespace {

constexpr std::size_t kJobSummaryBytes = 1'000'000;  // GitHub takes 1 MiB for a step,
constexpr std::size_t kCommentBytes = 65'000;        // and 65,536 characters for a comment.

std::string WithBackslashes(std::string_view printable) {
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

// GitHub finds mentions, references and addresses in the rendered text, where no backslash is left. Only code is safe.
std::string AsText(std::string_view words) {
  static const text::Pattern kWouldBeLinked(R"([^\s|`]*(?:@|#\d|://|(?i:www\.|\bgh-\d))[^\s|`]*)");
  const std::string printable = text::Printable(words);
  std::string_view rest = printable;
  std::string markdown;
  while (const auto match = kWouldBeLinked.Find(rest)) {
    const std::string_view word = (*match)[0];
    const std::size_t start = word.data() - rest.data();
    markdown.append(WithBackslashes(rest.substr(0, start))).append("`").append(word).append("`");
    rest.remove_prefix(start + word.size());
  }
  return markdown + WithBackslashes(rest);
}

// At the start of a line, "- ", "1. " and "===" would make a list or a heading.
std::string AsLine(std::string markdown) {
  static const text::Pattern kBlockStart(R"(^ *(?:(\d+)([.)] )|([-+=])))");
  kBlockStart.ReplaceAll(markdown, R"(\1\\\2\3)");
  return markdown;
}

// Longer than any run of backticks in the text.
std::string FenceFor(std::string_view words, std::size_t least) {
  std::string fence(least, '`');
  while (text::Contains(words, fence)) fence += '`';
  return fence;
}

std::string AsCode(std::string_view words) {
  const std::string code = text::Printable(words);
  const std::string ticks = FenceFor(code, 1);
  return ticks + " " + code + " " + ticks;
}

class MarkdownWriter : public PlainWriter {
 public:
  explicit MarkdownWriter(MarkdownPlace place) : place_(place) {}

 private:
  void WriteHeading(const Text& title) override { Block("### " + Inline(title.Words()) + "\n"); }
  void WriteLine(const Text& line) override { Block(AsLine(Inline(line)) + "\n"); }

  void WriteItem(const Item& item) override {
    std::string entry = "- " + AsLine(Inline(item.title));
    for (const Text& remark : item.remarks) entry += "\\\n  " + AsLine(Inline(remark));
    if (!item.quotation.empty()) {
      const std::string fence = FenceFor(item.quotation, 3);
      entry += "\n  " + fence;
      for (const std::string_view line : text::Split(item.quotation, '\n')) entry += "\n  " + text::Printable(line);
      entry += "\n  " + fence;
    }
    Block(entry + "\n");
  }

  void WriteTable(const Table& table) override {
    if (table.columns.front().width == Column::Width::kLong) return WriteAsList(table);
    std::string headings = "|";
    std::string rule = "|";
    for (const Column& column : table.columns) {
      headings += " " + Inline(column.heading) + " |";
      rule += "---|";
    }
    Block(headings + "\n" + rule + "\n");
    for (std::vector<Text> row : table.rows) {
      std::string line = "|";
      for (Text& cell : row) {
        // A vertical bar ends a cell even within code or an address.
        for (Span& span : cell.spans) {
          if (span.style == Span::Style::kCode && text::Contains(span.words, "|")) span.style = Span::Style::kWords;
          if (text::Contains(span.url, "|")) span.url.clear();
        }
        line += " " + Inline(cell) + " |";
      }
      Append(line + "\n");
    }
  }

  std::string Marks(std::size_t status, int count) const override {
    constexpr std::array kSquares{"🟥", "🟧", "🟩", "⬜"};
    std::string marks;
    while (count-- > 0) marks += kSquares.at(status);
    return marks;
  }

  std::string Finish() override {
    const std::string place = place_ == MarkdownPlace::kComment ? "a comment" : "a job summary";
    return full_ ? out_ + "\nThe rest does not fit in " + place + ".\n" : out_;
  }

  std::string Inline(const Text& text) {
    constexpr int kBarWidth = 10;
    std::string markdown;
    // Neighbouring words are escaped as one, or together they could make a mention or an address.
    std::string words;
    for (const Span& span : text.spans) {
      const bool stands_out = span.style == Span::Style::kStrong || span.style == Span::Style::kLarge ||
                              (span.style != Span::Style::kCode && span.tone >= Tone::kWarning);
      if (span.style < Span::Style::kNewLine && span.style != Span::Style::kCode && !stands_out &&
          !IsPlainUrl(span.url)) {
        words += span.style == Span::Style::kTag ? "(" + span.words + ")" : span.words;
        continue;
      }
      markdown += AsText(std::exchange(words, ""));
      std::string part = span.style == Span::Style::kCode ? AsCode(span.words) : AsText(span.words);
      if (const std::string core(text::Trim(part)); stands_out && !core.empty()) {
        part.replace(part.find(core), core.size(), "**" + core + "**");
      }
      if (span.style == Span::Style::kNewLine) part = "<br>";
      if (const auto* bar = std::get_if<Bar>(&span.picture)) part = DrawBar(*bar, kBarWidth);
      markdown += IsPlainUrl(span.url) ? "[" + part + "](<" + span.url + ">)" : part;
    }
    return markdown + AsText(words);
  }

  void Block(const std::string& markdown) { Append((out_.empty() ? "" : "\n") + markdown); }

  void Append(const std::string& markdown) {
    const std::size_t room = place_ == MarkdownPlace::kComment ? kCommentBytes : kJobSummaryBytes;
    full_ = full_ || out_.size() + markdown.size() > room;
    if (!full_) out_ += markdown;
  }

  MarkdownPlace place_;
  std::string out_;
  bool full_ = false;
};

}  // namespace

std::string AsMarkdown(const Document& document, MarkdownPlace place, std::string_view how_to_see_all) {
  return MarkdownWriter(place).Write(document, how_to_see_all);
}

}  // namespace tcid::views
