#pragma once

#include <array>
#include <string>

#include "views/document/document.h"

namespace tcid::views {

// What Markdown and a terminal have in common. Neither has forms, choices, strips, trends or links to a bare path.
class PlainWriter {
 public:
  virtual ~PlainWriter() = default;

  // `how_to_see_all` ends the line that says how much of a list is left out: "--all lists them".
  std::string Write(const Document& document, std::string_view how_to_see_all);

 protected:
  static constexpr std::array kBarStatuses{Status::kFailed, Status::kError, Status::kPassed, Status::kSkipped};

  // These are given only what they can write.
  virtual void WriteHeading(const Text& title) = 0;
  virtual void WriteLine(const Text& line) = 0;
  virtual void WriteItem(const Item& item) = 0;
  virtual void WriteTable(const Table& table) = 0;
  virtual std::string Finish() = 0;
  // So many marks for the status at this position in kBarStatuses.
  virtual std::string Marks(std::size_t status, int count) const = 0;

  // `width` marks, with at least one for each status that has any test, and then the counts.
  std::string DrawBar(const Bar& bar, int width);
  static std::vector<Text> LinesOf(const Text& text);
  // For a table whose rows are too long: its first cell, with the others below it.
  void WriteAsList(const Table& table);

 private:
  void WriteSection(const Section& section);
  void WriteBlock(const Block& block);

  std::string_view how_to_see_all_;
  bool has_bars_ = false;
};

}  // namespace tcid::views
