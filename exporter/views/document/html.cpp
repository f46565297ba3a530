#include <fmt/core.h>

#include <algorithm>

#include "views/document/element.h"
#include "views/document/writers.h"

namespace tcid::views {
namespace {

std::string_view ClassOf(Tone tone) {
  constexpr std::array kClasses{"", "dim", "good", "warn", "bad"};
  return kClasses.at(static_cast<std::size_t>(tone));
}

using views::HtmlOf;

Html HtmlOf(std::monostate /*no_picture*/) { return {}; }

Html HtmlOf(const Span& span) {
  if (span.style == Span::Style::kNewLine) return {"br", {}};
  if (span.style == Span::Style::kPicture) return std::visit([](const auto& it) { return HtmlOf(it); }, span.picture);
  const bool is_link = IsSafeToLink(span.url);
  if (span.style == Span::Style::kLink && !is_link) return {};
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kElementsAndClasses{
      {{"span", ""}, {"b", ""}, {"b", "rate "}, {"code", ""}, {"span", "tag "}, {"span", ""}}};
  const auto& [element, look] = kElementsAndClasses.at(static_cast<std::size_t>(span.style));
  // A link keeps its own colour, unless its tone is a warning.
  const std::string classes =
      fmt::format("{}{}", look, is_link && look.empty() && span.tone == Tone::kDim ? "" : ClassOf(span.tone));
  Html html(span.words);
  if (element != "span" || !classes.empty()) html = Html(element, {{"class", classes}}, html);
  return is_link ? Html("a", {{"href", span.url}, {"rel", span.url.starts_with('/') ? "" : "noreferrer"}}, html) : html;
}

Html HtmlOf(const Form::Input& input) {
  const Html label("span", {}, Html(input.label));
  if (input.type == "textarea")
    return {"label", {}, label + Html("textarea", {{"name", input.name}}, Html(input.value))};
  Html options;
  const auto add_option = [&](const std::string& value, const std::string& words) {
    // An empty attribute would be left out, and the label be sent in its place.
    options += Html::Trusted(fmt::format(R"(<option value="{}"{}>{}</option>)", Html(value).markup(),
                                         value == input.value ? " selected" : "", Html(words).markup()));
  };
  if (!input.hint.empty()) add_option("", input.hint);
  for (const std::string& option : input.options) add_option(option, option);
  const Html field =
      input.type == "select"
          ? Html("select", {{"name", input.name}}, options)
          : Html("input",
                 {{"type", input.type}, {"name", input.name}, {"value", input.value}, {"placeholder", input.hint}});
  return {"label", {}, label + field};
}

Html HtmlOf(const Item& item) {
  Html html("p", {{"class", "title"}}, HtmlOf(item.title));
  if (const Text remarks = Lines(item.remarks); !remarks.empty())
    html += Html("p", {{"class", "small"}}, HtmlOf(remarks));
  if (!item.quotation.empty()) html += Html("pre", {{"tabindex", "0"}}, Html(item.quotation));
  return {"article", {{"class", "item"}}, html};
}

Html HtmlOf(const Table& table) {
  constexpr std::array kClasses{"", "short", "number", "long", "wide"};
  const auto class_of = [&](std::size_t at) { return kClasses.at(static_cast<std::size_t>(table.columns[at].width)); };
  const std::vector<std::size_t> used = ColumnsInUse(table);
  Html headings;
  for (const std::size_t at : used) {
    const Column& column = table.columns[at];
    headings +=
        Html("th", {{"scope", "col"}, {"class", class_of(at)}, {"aria-sort", column.sorted}}, HtmlOf(column.heading));
  }
  Html rows;
  for (const std::vector<Text>& row : table.rows) {
    Html cells;
    for (const std::size_t at : used) {
      // On a phone a row flows as text, and each cell has its heading before it.
      const Html cell = HtmlOf(row[at]);
      cells += at == 0 ? Html("th", {{"scope", "row"}, {"class", class_of(at)}}, cell)
                       : Html("td", {{"class", class_of(at)}, {"data-label", table.columns[at].heading.Words()}}, cell);
    }
    rows += Html("tr", {}, cells) + Html("\n");
  }
  const Html whole("table", {}, Html("thead", {}, Html("tr", {}, headings)) + Html("tbody", {}, rows));
  return {"div", {{"class", fmt::format("card table {}", table.look)}}, whole};
}

Html SectionHtml(const Section& section, int level);

Html BlockHtml(const Block& block, int level) {
  const auto write = [level]<typename Part>(const Part& part) -> Html {
    if constexpr (std::is_same_v<Part, Section>) {
      constexpr std::array kClasses{"", "card", "cards"};
      const Html::Attributes attributes{{"id", part.id}, {"class", kClasses.at(static_cast<std::size_t>(part.layout))}};
      return {"section", attributes, SectionHtml(part, level)};
    } else if constexpr (std::is_same_v<Part, Paragraph>) {
      return {"p", {}, HtmlOf(part.text)};
    } else if constexpr (std::is_same_v<Part, Notice>) {
      return {"p", {{"id", part.id}, {"class", fmt::format("notice {}", ClassOf(part.tone))}}, HtmlOf(part.text)};
    } else if constexpr (std::is_same_v<Part, More>) {
      return {"nav", {{"class", "pager"}, {"aria-label", "The rest of the list"}}, HtmlOf(part.links)};
    } else {
      return HtmlOf(part);
    }
  };
  return std::visit(write, block.part) + Html("\n");
}

Html SectionHtml(const Section& section, int level) {
  Html head;
  if (!section.title.empty()) {
    const Html note = section.note.empty() ? Html() : Html(" ") + Html("small", {}, HtmlOf(section.note));
    head = Html(fmt::format("h{}", std::min(level++, 6)), {}, HtmlOf(section.title) + note);
  }
  for (const auto& control : section.controls) head += std::visit([](const auto& it) { return HtmlOf(it); }, control);
  Html html = head.empty() ? head : Html("div", {{"class", "head"}}, head);
  for (const Block& block : section.blocks) {
    if (!block.IsEmpty()) html += BlockHtml(block, level);
  }
  return html;
}

}  // namespace

Html HtmlOf(const Text& text) {
  Html html;
  for (auto it = text.spans.begin(); it != text.spans.end();) {
    Span span = *it++;
    const auto goes_on = [&span](const Span& next) {
      return span.style == Span::Style::kWords && next.style == span.style && next.tone == span.tone &&
             next.url == span.url;
    };
    for (; it != text.spans.end() && goes_on(*it); ++it) span.words += it->words;
    html += HtmlOf(span);
  }
  return html;
}

Html HtmlOf(const Choices& choices) {
  Html links("span", {}, Html(choices.label));
  for (const auto& [label, url, is_current] : choices.choices) {
    links += Html("a", {{"href", url}, {"aria-current", is_current ? "page" : ""}}, Html(label));
  }
  return {"nav", {{"class", "choices"}, {"aria-label", choices.label}}, links};
}

Html HtmlOf(const Form& form) {
  Html fields;
  for (const auto& [name, value] : form.hidden) {
    if (!value.empty()) fields += Html("input", {{"type", "hidden"}, {"name", name}, {"value", value}});
  }
  for (const Form::Input& input : form.inputs) fields += HtmlOf(input);
  if (!form.button.empty()) fields += Html("button", {}, Html(form.button));
  return {"form", {{"id", form.id}, {"action", form.url}, {"method", form.method}}, fields};
}

std::string AsHtml(const Document& document) { return SectionHtml(document, 1).markup(); }

}  // namespace tcid::views
