#pragma once

#include "views/document/element.h"
#include "views/site/question.h"

// What every page has around its answer: the navigation, the choice of when and where, and the exporter's own notices.
namespace tcid::views {

Reply PageReply(const Question& question, const Asked& asked, Document document);
Reply PageReply(const Asked& asked, const std::string& title, const Html& content);

// It says what is wrong, keeps what was typed, and leads to what is near.
Reply RefusalReply(const Question& question, const Asked& asked, const Refusal& refusal);

// Empty for the present.
Notice PastNotice(const Asked& asked);

}  // namespace tcid::views
