// The rows of runs: what RunWriter does to them, and what Store reads.

#include <fmt/format.h>

#include "store/packing.h"
#include "store/rows.h"
#include "store/run_writer.h"
#include "store/store.h"

// These layouts may change with history::kFindingsVersion, after which every outline is worked out again.
namespace tcid {

TCID_STORED_FIELDS(RunTime, it.evidence, it.time, it.sort_time, it.order_in_day, it.written)
TCID_STORED_FIELDS(RunStart, it.words, it.ambiguity)
TCID_STORED_FIELDS(RunOutline, it.files, it.inputs, it.source, it.label, it.left_out, it.forgotten, it.is_loose,
                   it.is_in_latest_folder, it.when, it.if_clock_is_behind, it.warnings, it.date, it.numbers, it.series,
                   it.shape, it.is_commit, it.is_rerun, it.first_file, it.last_file, it.first_arrival, it.last_arrival,
                   it.last_file_time, it.arrived_live, it.names_branch, it.is_stated_whole, it.is_one_named_file,
                   it.declares_shards, it.gaps, it.has_mode, it.hub_level, it.results_file, it.gpu_name, it.commit,
                   it.models)
TCID_STORED_FIELDS(RunRow, it.outline, it.start)

}  // namespace tcid

namespace tcid::store {
namespace {

// Calls visit(stream, row) for each run that meets the condition.
template <typename Visit, typename... Parameters>
void ForEachRunWhere(Database& database, const Visit& visit, std::string_view condition,
                     const Parameters&... parameters) {
  const std::string query = fmt::format(
      "SELECT hardware, suite, branch, number, name, outline, day, published_at, findings, follows, inputs, settings "
      "FROM runs WHERE {}",
      condition);
  for (Statement row = database.Query(query, parameters...); row.Next();) {
    RunRow run = row.Bytes(5).empty() ? RunRow() : Unpack<RunRow>(row.Bytes(5));
    run.number = row.Integer(3);
    run.name = row.Bytes(4);
    run.day = row.OptionalTime(6);
    run.published_at = row.OptionalTime(7);
    run.analysis = {row.Integer(8), row.Integer(9), Unsigned(row.Integer(10)), Unsigned(row.Integer(11))};
    visit(StreamId{row.Text(0), row.Text(1), row.Text(2)}, std::move(run));
  }
}

template <typename... Parameters>
RunsByStream RunsWhere(Database& database, std::string_view condition, const Parameters&... parameters) {
  RunsByStream runs;
  const auto add = [&runs](const StreamId& stream, RunRow&& row) { runs[stream].emplace(row.number, std::move(row)); };
  ForEachRunWhere(database, add, condition, parameters...);
  return runs;
}

}  // namespace

std::int64_t RunWriter::FindOrAddRun(const StreamId& stream, const std::string& name) {
  {
    Statement row =
        database_.Query("SELECT number FROM runs WHERE name = ? AND branch = ? AND hardware = ? AND suite = ?", name,
                        stream.branch, stream.hardware, stream.suite);
    if (row.Next()) return row.Integer(0);
  }
  database_.Execute("INSERT INTO runs (hardware, suite, branch, name) VALUES (?, ?, ?, ?)", stream.hardware,
                    stream.suite, stream.branch, name);
  return database_.QueryInteger("SELECT last_insert_rowid()");
}

StreamRun RunWriter::Run(std::int64_t run) {
  StreamRun found;
  const auto take = [&found](const StreamId& stream, RunRow&& row) { found = {stream, std::move(row)}; };
  ForEachRunWhere(database_, take, "number = ?", run);
  return found;
}

std::vector<std::int64_t> RunWriter::RunsNamed(const std::string& name, const std::optional<std::string>& branch) {
  return FirstColumnOf(branch ? database_.Query("SELECT number FROM runs WHERE name = ? AND branch = ?", name, *branch)
                              : database_.Query("SELECT number FROM runs WHERE name = ?", name));
}

std::vector<std::int64_t> RunWriter::RunsLackingFiles() {
  return FirstColumnOf(database_.Query("SELECT number FROM runs WHERE lacks_files"));
}

std::vector<std::pair<std::int64_t, Time>> RunWriter::LooseRuns(const StreamId& stream, int most) {
  std::vector<std::pair<std::int64_t, Time>> runs;
  Statement row = database_.Query(
      "SELECT number, loose_since FROM runs WHERE hardware = ? AND suite = ? AND branch = ? AND loose_since IS NOT "
      "NULL "
      "ORDER BY loose_since DESC LIMIT ?",
      stream.hardware, stream.suite, stream.branch, most);
  while (row.Next()) runs.emplace_back(row.Integer(0), row.TimeAt(1));
  return runs;
}

std::vector<StreamId> RunWriter::StreamsWithLooseRuns() {
  std::vector<StreamId> streams;
  Statement row = database_.Query("SELECT DISTINCT hardware, suite, branch FROM runs WHERE loose_since IS NOT NULL");
  while (row.Next()) streams.push_back({row.Text(0), row.Text(1), row.Text(2)});
  return streams;
}

void RunWriter::SetLooseSince(std::int64_t run, Time since) {
  database_.Execute("UPDATE runs SET loose_since = ? WHERE number = ?", since, run);
}

void RunWriter::SaveOutline(const RunRow& row, bool lacks_files, std::optional<Time> expires) {
  const std::string outline = Pack(row);
  database_.Execute(
      "UPDATE runs SET outline = ?, lacks_files = ?, arrived = ?, expires = ?, day = ?, flakes = NULL WHERE number = ?",
      Blob{outline}, lacks_files, row.outline.last_arrival, expires, row.day, row.number);
}

void RunWriter::ClearRun(std::int64_t run) {
  DropFindings(run);
  database_.Execute("DELETE FROM runs WHERE number = ? AND published_at IS NULL", run);
  database_.Execute(
      "UPDATE runs SET outline = x'', loose_since = NULL, lacks_files = 0, expires = NULL WHERE number = ?", run);
}

void RunWriter::SetPublishTime(std::int64_t run, Time time) {
  database_.Execute("UPDATE runs SET published_at = ? WHERE number = ?", time, run);
}

void RunWriter::SaveFlakes(const FlakesOfRun& flakes) {
  database_.Execute("UPDATE runs SET flakes = ?, time = ? WHERE number = ?", Blob{flakes.packed}, flakes.time,
                    flakes.run);
}

void RunWriter::SaveExcuses(std::int64_t run, const std::string& packed) {
  database_.Execute("UPDATE runs SET excuses = ? WHERE number = ? AND excuses IS NULL", Blob{packed}, run);
}

void RunWriter::SetOrigin(const RunsOrigin& origin) {
  database_.Execute("UPDATE origin SET code = ?, sources = ?, settings = ?, unread_files = ?", Signed(origin.code),
                    Signed(origin.sources), Signed(origin.settings), Signed(origin.unread_files));
}

RunsOrigin Store::OriginOfRuns() {
  const std::scoped_lock lock(mutex_);
  Statement row = database_.Query("SELECT code, sources, settings, unread_files FROM origin");
  row.Next();
  return {Unsigned(row.Integer(0)), Unsigned(row.Integer(1)), Unsigned(row.Integer(2)), Unsigned(row.Integer(3))};
}

bool Store::HasChangedFiles() {
  const std::scoped_lock lock(mutex_);
  return database_.Query("SELECT 1 FROM changes").Next();
}

void Store::WriteRuns(const std::function<void(RunWriter&)>& write) {
  RunWriter writer(database_);
  Transact([&] { write(writer); });
}

RunsByStream Store::TrackedRuns() {
  const std::scoped_lock lock(mutex_);
  return RunsWhere(database_, "expires IS NULL AND name IS NOT NULL");
}

RunsByStream Store::UntrackedRuns(const std::optional<std::string>& branch) {
  const std::scoped_lock lock(mutex_);
  return branch ? RunsWhere(database_, "expires IS NOT NULL AND branch = ?", *branch)
                : RunsWhere(database_, "expires IS NOT NULL");
}

std::map<std::string, std::set<std::int64_t>> Store::RunsNotSearchedForFlakes() {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, std::set<std::int64_t>> runs;
  Statement row = database_.Query(
      "SELECT branch, number FROM runs INDEXED BY runs_without_flakes WHERE expires IS NOT NULL AND flakes IS NULL");
  while (row.Next()) runs[row.Text(0)].insert(row.Integer(1));
  return runs;
}

std::vector<FlakesOfRun> Store::FlakesOfUntrackedRuns() {
  const std::scoped_lock lock(mutex_);
  std::vector<FlakesOfRun> runs;
  Statement row = database_.Query(
      "SELECT number, hardware, suite, branch, time, flakes FROM runs WHERE expires IS NOT NULL ORDER BY time, branch");
  while (row.Next())
    runs.push_back({row.Integer(0), {row.Text(1), row.Text(2), row.Text(3)}, row.TimeAt(4), row.Text(5)});
  return runs;
}

std::string Store::ExcusesOfRun(std::int64_t run) {
  const std::scoped_lock lock(mutex_);
  Statement row = database_.Query("SELECT excuses FROM runs WHERE number = ? AND excuses IS NOT NULL", run);
  return row.Next() ? row.Text(0) : "";
}

std::size_t Store::CountUntrackedRuns() {
  const std::scoped_lock lock(mutex_);
  return database_.QueryInteger("SELECT count(*) FROM runs WHERE expires IS NOT NULL");
}

std::vector<UntrackedBranch> Store::UntrackedBranches(int most) {
  const std::scoped_lock lock(mutex_);
  std::vector<UntrackedBranch> branches;
  Statement row = database_.Query(
      "SELECT branch, max(arrived) AS last FROM runs WHERE expires IS NOT NULL "
      "GROUP BY branch ORDER BY last DESC, branch LIMIT ?",
      most);
  while (row.Next()) branches.push_back({row.Text(0), row.TimeAt(1)});
  return branches;
}

bool Store::HasRun(const StreamId& stream, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  return database_
      .Query("SELECT 1 FROM runs WHERE name = ? AND branch = ? AND hardware = ? AND suite = ? AND length(outline) > 0",
             name, stream.branch, stream.hardware, stream.suite)
      .Next();
}

RunRow Store::RowOfRun(std::int64_t run) {
  const std::scoped_lock lock(mutex_);
  return RunWriter(database_).Run(run).row;
}

FileVersions Store::FilesOfRun(std::int64_t run) {
  const std::scoped_lock lock(mutex_);
  return VersionsWithIds(database_, store::FilesOfRun(database_, run));
}

std::unordered_set<std::string> Store::OldRunFolders() {
  // The folders of a stream's newest runs may still get files.
  constexpr std::size_t kRunsThatMayStillChange = 164;
  std::map<StreamId, std::vector<std::pair<Time, std::string>>> by_stream;
  {
    const std::scoped_lock lock(mutex_);
    Statement row = database_.Query(
        "SELECT hardware, suite, branch, time, name FROM runs WHERE findings <> 0 AND name IS NOT NULL AND "
        "loose_since IS NULL");
    while (row.Next()) by_stream[{row.Text(0), row.Text(1), row.Text(2)}].emplace_back(row.TimeAt(3), row.Text(4));
  }
  std::unordered_set<std::string> folders;
  for (auto& [stream, runs] : by_stream) {
    if (runs.size() <= kRunsThatMayStillChange) continue;
    const auto first_recent = runs.end() - kRunsThatMayStillChange;
    std::ranges::nth_element(runs, first_recent);
    for (auto run = runs.begin(); run != first_recent; ++run) folders.insert(std::move(run->second));
  }
  return folders;
}

}  // namespace tcid::store
