#pragma once

#include <pugixml.hpp>
#include <string>

#include "results/result.h"

namespace tcid::formats {

// An XML document as test runners write it: mislabelled encodings and forbidden characters are repaired.
class XmlDocument {
 public:
  // On failure root() is what had been read, which tells a truncated report from some other file.
  Result<void> Parse(std::string bytes);

  pugi::xml_node root() const { return document_.document_element(); }

 private:
  std::string text_;  // The nodes point into it.
  pugi::xml_document document_;
};

// Values in an XmlDocument are still escaped. These give their text, as valid UTF-8.
std::string AttributeText(pugi::xml_node element, const char* name);
std::string ElementText(pugi::xml_node element);

}  // namespace tcid::formats
