#pragma once

#include <string>

#include "results/report.h"
#include "results/test_sample.h"
#include "text/texts.h"

namespace tcid::store {

// What the store keeps of one file's content.
struct FileFacts {
  ReportHeader header;
  TestSample tests;
  std::string packed_report;
};

// Adds the report's texts to `texts`. Hold Store::KeepTexts() from now until the facts are written.
FileFacts FactsOf(Report parsed, text::Texts& texts);

}  // namespace tcid::store
