#pragma once

#include <fmt/core.h>

#include <string_view>
#include <utility>

// One line for each message on standard error, whatever bytes the message holds. Thread-safe.
namespace tcid::logging {

enum class Level { kDebug, kInfo, kWarn, kError };
enum class Format { kLogfmt, kJson };

// Call before any other thread starts.
void Configure(Level level, Format format);

void Write(Level level, std::string_view message);

// Keeps one line, such as a progress bar, below the log on a terminal. An empty line removes it.
// Returns false, and shows nothing, unless standard error is a terminal that gets logfmt.
bool ShowStatusLine(std::string_view line);

template <typename... Args>
void Debug(fmt::format_string<Args...> format, Args&&... args) {
  Write(Level::kDebug, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void Info(fmt::format_string<Args...> format, Args&&... args) {
  Write(Level::kInfo, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void Warn(fmt::format_string<Args...> format, Args&&... args) {
  Write(Level::kWarn, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void Error(fmt::format_string<Args...> format, Args&&... args) {
  Write(Level::kError, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace tcid::logging
