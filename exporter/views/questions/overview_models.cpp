#include <fmt/format.h>

#include <algorithm>

#include "history/alert_text.h"
#include "views/questions/overview.h"
#include "views/wording.h"

namespace tcid::views {
namespace {

constexpr std::string_view kRateOn = "rate:";

// The parameter `sort`: a column, with a minus sign before it for the reverse order.
struct SortOrder {
  std::string column;
  bool reversed = false;
};

SortOrder SortOrderOf(const Asked& asked) {
  const std::string sort = asked.Parameter("sort");
  if (sort.empty()) return {"rate"};
  return sort.starts_with('-') ? SortOrder{sort.substr(1), true} : SortOrder{sort};
}

struct ModelRow {
  std::string model;
  std::set<std::string> owners;
  std::int64_t failing = 0;
  std::optional<double> badness;  // On the hardware that it is sorted by, or else on its worst that is not quiet.
  bool is_listed = false;
};

// A test that is missing counts like one that fails, and a job that left no results is worse than any.
std::optional<double> BadnessOf(const history::RunView& view, std::size_t index) {
  const analysis::ModelFindings& model = view.models()[index];
  if (model.counts.Ran() == 0)
    return view.Completeness(index) == analysis::Incomplete::kNo ? std::nullopt : std::optional(2.0);
  return static_cast<double>(model.counts.Failing() + model.missing_tests) /
         static_cast<double>(model.counts.Ran() + model.missing_tests);
}

// By name.
std::vector<ModelRow> ModelRowsOf(const Asked& asked, std::span<const history::RunView* const> suite,
                                  const Narrowing& narrowing) {
  const bool lists_all = !narrowing.filter.empty() || !narrowing.owner.empty() || !asked.Parameter("all").empty();
  const std::string column = SortOrderOf(asked).column;
  std::map<std::string_view, ModelRow> by_name;
  for (const history::RunView* view : suite) {
    const bool gives_order = column.starts_with(kRateOn) ? column.substr(kRateOn.size()) == view->stream().id.hardware
                                                         : view == suite.front() || !asked.selection.IsQuiet(*view);
    for (std::size_t index = 0; index < view->models().size(); ++index) {
      const analysis::ModelFindings& model = view->models()[index];
      ModelRow& row = by_name.try_emplace(model.model, ModelRow{model.model}).first->second;
      row.is_listed |=
          (lists_all || view->summary().Covers(analysis::Scope::kImportant, model)) && narrowing.Lists(*view, index);
      row.owners.merge(history::OwnersOf(*view, index));
      row.failing += model.counts.Failing();
      if (gives_order) row.badness = std::max(row.badness, BadnessOf(*view, index));
    }
  }
  std::vector<ModelRow> rows;
  for (auto& [name, row] : by_name) rows.push_back(std::move(row));
  return rows;
}

// Ties stay in the order of their names.
void SortRows(const SortOrder& order, std::vector<ModelRow>& rows) {
  if (order.column == "owner") {
    std::ranges::stable_sort(rows, [](const ModelRow& a, const ModelRow& b) {
      return a.owners.empty() == b.owners.empty() ? a.owners < b.owners : b.owners.empty();
    });
  } else if (order.column == "failing") {
    std::ranges::stable_sort(rows, std::greater(), &ModelRow::failing);
  } else if (order.column != "model") {
    std::ranges::stable_sort(rows, std::greater(),
                             [](const ModelRow& it) { return std::pair(it.badness, it.failing); });
  }
  if (order.reversed) std::ranges::reverse(rows);
}

Column SortableColumn(const Asked& asked, const std::string& label, const std::string& column, Column::Width width) {
  const SortOrder order = SortOrderOf(asked);
  const bool is_sorted = order.column == column;
  const bool ascends = (column == "model" || column == "owner") != order.reversed;
  const std::string url = asked.UrlWith({{"sort", is_sorted && !order.reversed ? "-" + column : column}}) + "#models";
  return {Text(label).To(url), width, is_sorted ? (ascends ? "ascending" : "descending") : ""};
}

Text ModelCell(const history::RunView& view, const std::string& name) {
  const auto index = view.FindModel(name);
  if (!index) return Dim("not run here");
  const analysis::ModelFindings& model = view.models()[*index];
  const bool is_complete = view.Completeness(*index) == analysis::Incomplete::kNo;
  return Joined({Strong(FormatRate(model.counts), model.counts.Failing() > 0 ? Tone::kBad : Tone::kDim),
                 Picture(Bar{model.counts, model.missing_tests}),
                 Tag(is_complete ? "" : "incomplete: " + history::ExplainIncomplete(view, *index), Tone::kWarning)});
}

void ShowSuite(const Asked& asked, std::span<const history::RunView* const> suite, const Narrowing& narrowing,
               const std::string& word_for_model, Section& section) {
  using Width = Column::Width;
  std::vector<ModelRow> rows = ModelRowsOf(asked, suite, narrowing);
  const std::size_t all = rows.size();
  std::erase_if(rows, [](const ModelRow& it) { return !it.is_listed; });
  SortRows(SortOrderOf(asked), rows);
  const Listed<ModelRow> listed = Paging(asked.paging).Cut(std::move(rows));
  const std::string everything = asked.UrlWith({{"all", "1"}, {"filter", ""}, {"owner", ""}}) + "#models";
  section.note = Joined(
      {listed.total < all ? fmt::format("{} of {}", listed.total, all) : std::to_string(all),
       asked.Parameter("sort").empty() ? "worst first" : Link("worst first", asked.UrlWith({{"sort", ""}}) + "#models"),
       Link(fmt::format("show all {}", all), listed.total < all ? everything : "")},
      " · ");

  Table& table = section.Add(Table{{SortableColumn(asked, Capitalized(word_for_model), "model", Width::kAny),
                                    SortableColumn(asked, "Owner", "owner", Width::kAny),
                                    SortableColumn(asked, "Failing", "failing", Width::kNumber)},
                                   {},
                                   suite.size() > 3 ? "models dense" : "models"});
  for (const history::RunView* view : suite) {
    const std::string& hardware = view->stream().id.hardware;
    table.columns.push_back(SortableColumn(asked,
                                           hardware + (view->ArrivingAfter() == nullptr ? "" : ", last whole run"),
                                           suite.size() == 1 ? "rate" : std::string(kRateOn) + hardware, Width::kWide));
  }
  for (const ModelRow& row : listed.items) {
    const StreamId& first = suite.front()->stream().id;
    const bool is_main_suite = first.suite == asked.selection.streams.front()->id.suite;
    std::vector<Text>& cells = table.rows.emplace_back(
        std::vector<Text>{Text(row.model).To(asked.ModelUrl(is_main_suite ? StreamId() : first, row.model)),
                          Dim(fmt::format("{}", fmt::join(row.owners, ", "))), Dim(std::to_string(row.failing))});
    for (const history::RunView* view : suite) cells.push_back(ModelCell(*view, row.model));
  }
  if (listed.total == 0) section.Say(Dim(fmt::format("No {} matches.", word_for_model)));
  section.Add(asked.Pager(listed.total, "#models"));
}

}  // namespace

OrRefusal<void> CheckSort(const Asked& asked) {
  std::set<std::string> columns{"rate", "failing", "model", "owner"};
  for (const history::Stream& stream : asked.timeline.streams)
    columns.insert(std::string(kRateOn) + stream.id.hardware);
  const std::string column = SortOrderOf(asked).column;
  if (columns.contains(column)) return {};
  return Refuse({400,
                 fmt::format("the models cannot be sorted by {}; choose from {}", column, fmt::join(columns, ", ")),
                 {{"Show the worst first", asked.UrlWith({{"sort", ""}})}}});
}

Section ModelTables(const Asked& asked, const Narrowing& narrowing, const std::string& word_for_model) {
  const std::vector<const history::RunView*>& runs = asked.selection.runs;
  const bool has_several_suites = runs.front()->stream().id.suite != runs.back()->stream().id.suite;
  Section all{.id = "models"};
  for (auto begin = runs.begin(), end = begin; begin != runs.end(); begin = end) {
    const std::string& suite = (*begin)->stream().id.suite;
    end = std::find_if(begin, runs.end(),
                       [&suite](const history::RunView* it) { return it->stream().id.suite != suite; });
    Section& section = all.Add(Section{has_several_suites ? "Suite " + suite : Capitalized(word_for_model) + "s"});
    ShowSuite(asked, {begin, end}, narrowing, word_for_model, section);
    if (begin != runs.begin()) continue;
    std::vector<Form::Input> inputs{{"filter", "Filter", narrowing.filter, "search", "Part of a name"}};
    if (const std::set<std::string> owners = asked.timeline.config->alerting.OwnerNames(); !owners.empty()) {
      inputs.push_back({"owner", "Owner", narrowing.owner, "select", "Every owner", {owners.begin(), owners.end()}});
    }
    std::get<Form>(section.controls.emplace_back(asked.FormWith(std::move(inputs), "Filter", "#models"))).id = "filter";
  }
  return all;
}

}  // namespace tcid::views
