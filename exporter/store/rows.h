#pragma once

// Queries and conversions that several of the store's files share.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/records.h"
#include "store/sqlite.h"
#include "text/texts.h"

namespace tcid::store {

// SQLite's integers are signed.
inline std::int64_t Signed(std::uint64_t bits) { return static_cast<std::int64_t>(bits); }
inline std::uint64_t Unsigned(std::int64_t bits) { return static_cast<std::uint64_t>(bits); }

std::vector<std::int64_t> FirstColumnOf(Statement rows);
// For json_each(?), with which one statement takes any number of ids.
std::string JsonList(std::span<const std::int64_t> ids);

inline constexpr int kNoFault = -1;
// True of a file that was rejected or has no parser. SQLite uses the index unread_files only for this exact condition.
inline constexpr std::string_view kHasProblem = "fault <> -1 AND fault <> 4";
static_assert(kNoFault == -1 && static_cast<int>(Fault::kForeign) == 4);

// The query whose rows ReadFileStates takes, with `condition` at its end.
std::string SelectFileStates(std::string_view condition);
// Two such conditions. Their parameters are the source and the path. "0" is the character after "/".
inline constexpr std::string_view kAtPath = "WHERE source = ? AND path = ?";
inline constexpr std::string_view kBelowFolder = "WHERE source = ?1 AND path > ?2 || '/' AND path < ?2 || '0'";
void ReadFileStates(Statement rows, FileStates& states);

FileVersions VersionsWithIds(Database& database, const std::vector<std::int64_t>& ids);
std::vector<std::int64_t> FilesOfRun(Database& database, std::int64_t run);
// Tells the daemon, which may be another process, that a version was added, altered or removed.
void LogChange(Database& database, std::int64_t version);
void DeleteVersion(Database& database, std::int64_t id);

// `later_run` is the run that renames or bisects it, if that is not its first.
void SaveStreak(Database& database, const StreakRow& streak, std::optional<std::int64_t> later_run = std::nullopt);

struct PackedPage {
  std::uint32_t number = 0;
  text::Texts::Kind kind = text::Texts::Kind::kName;
  std::size_t size = 0;
  std::string data;
};

std::vector<PackedPage> UnsavedPagesOf(text::Texts& texts);
void SavePage(Database& database, const PackedPage& page);
// Removes every other text from the stored pages.
void KeepOnlyTexts(Database& database, const std::function<bool(TextId)>& is_kept);
// Empty if there is no such page.
TextList LoadPage(Database& database, std::uint32_t number);

// A row of triage_rows.cpp, after `mask` has been applied to each of its texts.
std::string MaskKnownIssue(std::string_view packed, const std::function<void(std::string&)>& mask);
std::string MaskIncidentNote(std::string_view packed, const std::function<void(std::string&)>& mask);

}  // namespace tcid::store
