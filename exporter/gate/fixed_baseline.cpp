#include "gate/fixed_baseline.h"

#include <algorithm>

#include "store/packing.h"
#include "text/commits.h"

namespace tcid::gate {

// The tests that ran are left out. They are most of a baseline, and a later attempt has the same.
struct StoredExcuses {
  std::int64_t base_run = 0;
  std::vector<std::string> notes;
  std::map<std::string, std::vector<std::pair<std::string, BaselineTest>>> by_model;
};

// A change to these layouts needs a new kFindingsVersion.
TCID_STORED_FIELDS(BaselineCause, it.signature, it.exception)
TCID_STORED_FIELDS(BaselineTest, it.fails_with, it.flaky_with, it.is_in_outage)
TCID_STORED_FIELDS(StoredExcuses, it.base_run, it.notes, it.by_model)

namespace {

StoredExcuses ExcusesOf(const Baseline& baseline) {
  StoredExcuses excuses{baseline.run ? baseline.run->mark.number : 0, baseline.notes};
  for (const auto& [name, model] : baseline.models) {
    for (const BaselineModel::Test* test : model.InReportOrder()) {
      if (!test->second.fails_with.empty() || !test->second.flaky_with.empty())
        excuses.by_model[name].emplace_back(*test);
    }
  }
  return excuses;
}

void Restore(StoredExcuses excuses, Baseline& baseline) {
  baseline.notes = std::move(excuses.notes);
  for (auto& [name, model] : baseline.models) {
    for (auto& [id, test] : model.tests) test = {.order = test.order, .ran = test.ran};
    for (auto& [id, stored] : excuses.by_model[name]) {
      BaselineTest& test = model.Add(id);
      test = {test.order, test.ran, std::move(stored.fails_with), std::move(stored.flaky_with), stored.is_in_outage};
    }
  }
}

// As the first upload that gives it does.
std::string FirstStated(const runs::RunFiles& run, std::string StatedPlace::*field) {
  const auto stated = [field](const runs::RunFile& it) { return it.place.stated ? (*it.place.stated).*field : ""; };
  return stated(*std::ranges::min_element(
      run.files, {}, [&](const runs::RunFile& it) { return std::pair(stated(it).empty(), it.version->id); }));
}

}  // namespace

Baseline FixedBaseline(const history::Timeline& timeline, BaselineQuery query, const StoredRuns& own,
                       const std::string& run) {
  const auto stored = std::ranges::find_if(own.all(), [&](const StoredRun& it) {
    return it.run.Label() == run && it.stream.hardware == query.stream.hardware &&
           it.stream.suite == query.stream.suite;
  });
  if (stored == own.all().end()) return LoadBaseline(timeline, query);
  const std::string base = FirstStated(stored->files, &StatedPlace::base_commit);
  const std::string branch = FirstStated(stored->files, &StatedPlace::base_branch);
  const bool is_own_base = query.base.empty() || text::AreSameCommit(query.base, base);
  const bool is_own_branch = query.stream.branch.empty() || timeline.config->StreamBranch(query.stream.branch) ==
                                                                timeline.config->StreamBranch(branch);
  if (is_own_branch) query.stream.branch = branch;
  if (is_own_base) query.base = base;
  if (!is_own_base || !is_own_branch) return LoadBaseline(timeline, query);

  store::Store& store = *timeline.store;
  const std::int64_t number = stored->run.row->number;
  query.as_of = own.FirstUploadOf(run).value();
  if (const std::string packed = store.ExcusesOfRun(number); !packed.empty()) {
    auto excuses = store::Unpack<StoredExcuses>(packed);
    query.run_number = excuses.base_run;
    Baseline baseline = LoadBaseline(timeline, query);
    Restore(std::move(excuses), baseline);
    return baseline;
  }
  Baseline baseline = LoadBaseline(timeline, query);
  // A timeline that lacks some of what came before the run would fix too few excuses.
  const bool is_behind = timeline.last_file < stored->run.row->outline.last_file ||
                         std::ranges::any_of(timeline.streams, &history::Stream::findings_pending);
  if (store.is_read_only() || is_behind) return baseline;
  const std::string packed = store::Pack(ExcusesOf(baseline));
  store.WriteRuns([&](store::RunWriter& writer) { writer.SaveExcuses(number, packed); });
  return baseline;
}

}  // namespace tcid::gate
