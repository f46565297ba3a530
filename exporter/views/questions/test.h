#pragma once

#include <memory>

#include "history/questions/test_story.h"
#include "views/site/asked.h"

// What is this test's story? test.cpp works it out, and test_document.cpp shows it.
namespace tcid::views {

inline constexpr std::array kOutcomes{Outcome::kPassed,  Outcome::kNotFailed, Outcome::kFailed,  Outcome::kError,
                                      Outcome::kSkipped, Outcome::kNotRun,    Outcome::kNoResult};

struct TestAnswer {
  // It has at least one stream. Its streams are those of the whole timeline, though it ends with the run that is shown.
  std::unique_ptr<const history::TestStory> story;
  Listed<history::StoryEntry> results;  // With their details.
  bool is_pending = false;
};

Document ShowTest(const Asked& asked, const TestAnswer& answer);

}  // namespace tcid::views
