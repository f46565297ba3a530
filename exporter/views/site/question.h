#pragma once

#include <functional>
#include <string>
#include <vector>

#include "views/api/shared_fields.h"
#include "views/site/asked.h"
#include "views/site/site.h"

// A question is one file in questions/ or gate/. It has:
//   - a struct with the answer, and a function that works it out;
//   - FieldsOf that struct, which gives its JSON and its OpenAPI schema;
//   - a function that shows it in a Document, which becomes its page and what `report` prints;
//   - a function that gives its Question, which is declared in questions.h and listed in site.cpp.
// questions/flaky.cpp is a short example.
namespace tcid::views {

struct Parameter {
  std::string_view name;
  std::string_view description;
  std::vector<std::string> values;  // If it has any, no other is accepted.
  bool is_required = false;
};

struct Question {
  // What the site looks up before it asks the question.
  enum class Takes : std::uint8_t { kNothing, kStreams, kStreamsAndTime };
  template <typename Product>
  using Handler = std::function<OrRefusal<Product>(Asked&)>;

  // A path that ends in a slash also takes a name after it, except for "/". Either may be empty.
  std::string_view page_path;
  std::string_view api_path;
  std::string_view name;     // Its operationId.
  std::string_view tab;      // Empty for a page that the navigation does not list.
  std::string_view summary;  // For the API's description.
  Takes takes = Takes::kStreamsAndTime;
  std::vector<Parameter> parameters;  // Its own.
  std::size_t per_page = 50;          // By default. With 0 it has no pages.
  std::size_t per_page_in_json = 50;

  Handler<Document> show;
  Handler<Json> json;
  Json (*schema)(Json& schemas) = nullptr;
  Handler<Reply> page_reply;  // These two take the place of `show` and `json`, where a reply is something else.
  Handler<Reply> api_reply;

  // For a route that web/ serves, and that is only described here.
  std::string_view method = "get";
  Json more_description;  // Merged into its operation.
};

// Sets the handlers and the schema. Each may throw StoreError.
template <typename Answer>
Question Answered(Question question, OrRefusal<Answer> (*answer)(Asked&),
                  Document (*show)(const Asked&, const Answer&)) {
  question.show = [answer, show](Asked& asked) {
    return answer(asked).map([&](const Answer& it) { return show(asked, it); });
  };
  question.json = [answer](Asked& asked) { return answer(asked).map([](const Answer& it) { return ToJson(it); }); };
  question.schema = SchemaOf<Answer>;
  return question;
}

// In the order of the navigation.
const std::vector<Question>& Questions();

// Adds the key `paging`, once the lists have been cut.
Json WithPaging(Json json, const Asked& asked);
Reply JsonReply(const Json& json);

}  // namespace tcid::views
