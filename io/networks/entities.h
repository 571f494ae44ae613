// The character entities, such as &amp; and &#233;, with which GML and Pajek files spell text.
#pragma once

#include <string>
#include <string_view>

namespace apsp::io {

/// In UTF-8. The names are those of XML and ISO 8859-1, and any other & stands for itself.
std::string without_entities(std::string_view text);

}  // namespace apsp::io
