#pragma once

#include <list>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "views/document/text.h"

// An answer for people. writers.h writes it as a page, as Markdown or for a terminal.
namespace tcid::views {

using Parameters = std::map<std::string, std::string>;

struct Paragraph {
  Text text;
};

// A paragraph in a frame.
struct Notice {
  Text text;
  Tone tone = Tone::kWarning;
  std::string_view id;
};

// An entry of a list whose entries are too long for a table's row.
struct Item {
  Text title;
  std::vector<Text> remarks;  // A line each. Empty ones are left out.
  std::string quotation;      // A message or a command, with its line breaks.
};

struct Column {
  enum class Width : std::uint8_t {
    kAny,
    kShort,   // It stays on one line.
    kNumber,  // Likewise, and to the right.
    kLong,    // It may be broken anywhere. Except on a page, a table that begins with such a column is a list.
    kWide,    // For a bar or a trend, which takes the room that is left.
  };

  Text heading;
  Width width = Width::kAny;
  std::string_view sorted;  // "ascending" or "descending".
};

// The first cell names its row. A column that is empty in every row is left out.
struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Text>> rows;
  std::string_view look;  // A class in tables.css.
};

// Ends a list that is not shown whole.
struct More {
  std::size_t left_out = 0;
  Text links;  // To the rest, for a page.
};

// A row of links in which the current one is marked. Only a page has it, like a form.
struct Choices {
  struct Choice {
    std::string label;
    std::string url;
    bool is_current = false;
  };

  std::string label;
  std::vector<Choice> choices;
};

struct Form {
  struct Input {
    std::string name;
    std::string label;
    std::string value;
    std::string_view type = "text";  // As in HTML, or "select" or "textarea".
    std::string hint;                // Shown while it is empty. In a select, it stands for no choice.
    std::vector<std::string> options;
  };

  std::string url;
  std::vector<Input> inputs;
  std::string button;
  Parameters hidden;
  std::string_view method = "get";
  std::string_view id;
};

struct Block;

struct Section {
  enum class Layout : std::uint8_t { kPlain, kCard, kSideBySide };

  Text title;  // May be empty.
  Text note;   // In small print beside the title.
  std::string id;
  Layout layout = Layout::kPlain;
  bool only_on_page = false;
  std::vector<std::variant<Choices, Form>> controls;  // Beside the title.
  std::list<Block> blocks;

  // The reference stays valid. An empty paragraph, notice or table is not written, nor is a section with no block.
  template <typename Part>
  Part& Add(Part part);
  void Say(Text text) { Add(Paragraph{std::move(text)}); }
  void Warn(Text text, Tone tone = Tone::kWarning) { Add(Notice{std::move(text), tone}); }
};

struct Block {
  std::variant<Paragraph, Notice, Item, Table, More, Choices, Form, Section> part;

  bool IsEmpty() const;
};

template <typename Part>
Part& Section::Add(Part part) {
  return std::get<Part>(blocks.emplace_back(Block{std::move(part)}).part);
}

using Document = Section;

// For the writers: the positions of the columns that have anything in them.
std::vector<std::size_t> ColumnsInUse(const Table& table);

// Whether it is an http(s) address that can stand in any medium as it is.
bool IsPlainUrl(std::string_view url);

}  // namespace tcid::views
