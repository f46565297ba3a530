#include "results/run_results.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "results/sorted.h"

namespace tcid {
namespace {

auto ColumnOrder(const TestKey& test) { return std::tuple(test.mode, test.cell, test.name); }

std::uint32_t OffsetIn(const RunResults::Range& range, const TestKey& test) {
  return NumberOf(test.name) - NumberOf(range.first.name);
}

bool IsOfColumn(const RunResults::Range& range, const TestKey& test) {
  return range.first.mode == test.mode && range.first.cell == test.cell;
}

template <typename Column>
std::uint32_t EndOf(const Column& column) {
  return static_cast<std::uint32_t>(column.size());
}

}  // namespace

Outcome RunResults::Model::OutcomeOfUnnamedTests() const {
  if (unnamed[0] == unnamed[1] && unnamed[1] == unnamed[2]) return unnamed[0];
  TestResult merged{.outcome = Outcome::kNoResult};
  for (const GpuMode mode : kGpuModes) merged.Merge({.outcome = unnamed.at(static_cast<std::size_t>(mode))});
  return merged.outcome == Outcome::kNoResult ? unnamed.front() : merged.outcome;
}

RunResults::RunResults(Outcome of_other_models) { absent_.unnamed.fill(of_other_models); }

void RunResults::AddModel(TextId name, UnnamedOutcomes unnamed, std::vector<TestResult> results,
                          std::vector<Rename> renames, TextId name_before) {
  Model model{name, unnamed, EndOf(ranges_), 0, EndOf(messages_), EndOf(renames_), EndOf(renames), name_before};
  const auto order = [](const TestResult& it) { return ColumnOrder(it.test); };
  if (!std::ranges::is_sorted(results, {}, order)) std::ranges::sort(results, {}, order);
  for (const TestResult& result : results) {
    const bool continues = model.ranges > 0 && IsOfColumn(ranges_.back(), result.test) &&
                           ranges_.back().suffix == result.suffix &&
                           OffsetIn(ranges_.back(), result.test) == ranges_.back().size;
    if (!continues) {
      ranges_.push_back({result.test, result.suffix, 0, EndOf(outcomes_)});
      ++model.ranges;
    }
    ++ranges_.back().size;
    if (result.time != kNoTime) {
      times_.resize(outcomes_.size(), kNoTime);
      times_.push_back(result.time);
    }
    const bool fails = IsFailing(result.outcome);
    if (fails || result.flaky) messages_.push_back(NumberOf(result.message));
    outcomes_.push_back(static_cast<std::uint8_t>(result.outcome) | (result.flaky ? kFlaky : 0) |
                        (result.is_module ? kModule : 0) | (result.in_mass_failure ? kInMassFailure : 0) |
                        (fails || result.flaky ? kFailureOrFlake : 0) | (result.passes_alone ? kPassesAlone : 0));
  }
  if (!times_.empty()) times_.resize(outcomes_.size(), kNoTime);
  std::ranges::sort(renames, {}, &Rename::now);
  renames_.insert(renames_.end(), renames.begin(), renames.end());
  models_.insert(std::ranges::lower_bound(models_, name, {}, &Model::name), model);
}

void RunResults::MarkMassFailure(const Model& model, TestKey test) {
  if (const Range* range = RangeWith(model, test)) outcomes_[range->row + OffsetIn(*range, test)] |= kInMassFailure;
}

const RunResults::Model& RunResults::FindModel(TextId name) const {
  const Model* model = FindSorted(models_, name, &Model::name);
  return model != nullptr ? *model : absent_;
}

const RunResults::Model& RunResults::FollowModelBack(TextId& name) const {
  const Model& model = FindModel(name);
  if (model.name_before != TextId::kEmpty) name = model.name_before;
  return model;
}

const RunResults::Range* RunResults::RangeWith(const Model& model, TestKey test) const {
  const std::span<const Range> ranges = RangesOf(model);
  const auto after =
      std::ranges::upper_bound(ranges, ColumnOrder(test), {}, [](const Range& it) { return ColumnOrder(it.first); });
  if (after == ranges.begin()) return nullptr;
  const Range& range = *std::prev(after);
  return IsOfColumn(range, test) && OffsetIn(range, test) < range.size ? &range : nullptr;
}

TestResult RunResults::Find(const Model& model, TestKey test) const {
  if (const Range* range = RangeWith(model, test)) return ResultAt(*range, OffsetIn(*range, test));
  return {.test = test, .outcome = model.unnamed.at(static_cast<std::size_t>(test.mode))};
}

TextId RunResults::MessageOf(const Model& model, TestKey test) const {
  TextId message{};
  ForEachFailureOrFlake(model, [&](const TestResult& result) {
    if (result.test == test) message = result.message;
  });
  return message;
}

std::span<const Rename> RunResults::RenamesOf(const Model& model) const {
  return std::span(renames_).subspan(model.first_rename, model.renames);
}

TestKey RunResults::KeyBefore(const Model& model, TestKey test) const {
  const std::span<const Rename> renames = RenamesOf(model);
  const Rename* rename = FindSorted(renames, test, &Rename::now);
  return rename != nullptr ? rename->before : test;
}

// Models stand in the order of their ranges here, so that each one's parts of the columns follow from their sizes.
RunResults::Flat RunResults::Flatten() const {
  Flat flat;
  auto& [model_steps, names_before, unnamed, ranges, messages, renames, name_steps, cells, modes, suffixes, sizes,
         message_ids] = flat;
  const auto put = [](std::vector<std::int32_t>& column, auto number) {
    column.push_back(static_cast<std::int32_t>(number));
  };
  std::vector<Model> models = models_;
  std::ranges::sort(models, {},
                    [](const Model& it) { return std::tuple(it.first_range, it.ranges, it.first_rename, it.renames); });
  std::uint32_t last = 0;
  for (const Model& model : models) {
    put(model_steps, NumberOf(model.name) - std::exchange(last, NumberOf(model.name)));
    for (const Outcome outcome : model.unnamed) put(unnamed, outcome);
    put(names_before, model.name_before);
    put(ranges, model.ranges);
    put(messages, (&model == &models.back() ? EndOf(messages_) : (&model + 1)->first_message) - model.first_message);
    put(renames, model.renames);
  }
  last = 0;
  for (const Range& range : ranges_) {
    put(name_steps, NumberOf(range.first.name) - std::exchange(last, NumberOf(range.first.name) + range.size));
    put(cells, range.first.cell);
    put(modes, range.first.mode);
    put(suffixes, range.suffix);
    put(sizes, range.size);
  }
  message_ids.assign(messages_.begin(), messages_.end());
  return flat;
}

void RunResults::Unflatten(const Flat& flat) {
  const auto& [model_steps, names_before, unnamed, ranges, messages, renames, name_steps, cells, modes, suffixes, sizes,
               message_ids] = flat;
  models_.reserve(model_steps.size());
  Model next;
  for (std::size_t index = 0; index < model_steps.size(); ++index) {
    next.name = TextId{NumberOf(next.name) + model_steps[index]};
    for (std::size_t mode = 0; mode < next.unnamed.size(); ++mode) {
      next.unnamed.at(mode) = static_cast<Outcome>(unnamed.at(index * next.unnamed.size() + mode));
    }
    next.name_before = static_cast<TextId>(names_before.at(index));
    next.first_range += std::exchange(next.ranges, ranges.at(index));
    next.first_rename += std::exchange(next.renames, renames.at(index));
    models_.push_back(next);
    next.first_message += messages.at(index);
  }
  if (!std::ranges::is_sorted(models_, {}, &Model::name)) std::ranges::sort(models_, {}, &Model::name);
  ranges_.reserve(sizes.size());
  Range range;
  for (std::size_t index = 0; index < sizes.size(); ++index) {
    range = {.first = {TextId{NumberOf(range.first.name) + range.size + name_steps.at(index)},
                       static_cast<TextId>(cells.at(index)), static_cast<GpuMode>(modes.at(index))},
             .suffix = static_cast<TextId>(suffixes.at(index)),
             .size = static_cast<std::uint32_t>(sizes[index]),
             .row = range.row + range.size};
    ranges_.push_back(range);
  }
  messages_.assign(message_ids.begin(), message_ids.end());
}

}  // namespace tcid
