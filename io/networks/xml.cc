#include "io/networks/xml.h"

#include <expat.h>
#include <fmt/core.h>

#include <algorithm>

#include "io/networks/conventions.h"
#include "io/networks/opening.h"

namespace apsp::io {

std::string xml_root(ByteSource& bytes) {
  Opening opening(bytes);
  opening.skip({{"<?", "?>"}, {"<!--", "-->"}, {"<!", ">"}, {"]>", ""}});
  if (!opening.take("<")) return {};
  const std::string_view name = opening.word("/>");
  return std::string(name.substr(name.find(':') + 1));
}

bool declares_xml(ByteSource& bytes) {
  Opening opening(bytes);
  opening.skip();
  return opening.take("<?xml") || opening.take("<!");
}

std::string_view XmlReader::Element::operator[](std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (pair[0] == attribute) return pair[1];
  }
  return {};
}

/// An exception waits here until Expat has returned.
template <auto kStep, class... Arguments>
void XmlReader::guarded(void* reader, Arguments... arguments) {
  XmlReader& self = *static_cast<XmlReader*>(reader);
  if (self.fault_) return;
  try {
    (self.*kStep)(arguments...);
  } catch (...) {
    self.fault_ = std::current_exception();
    XML_StopParser(self.parser_, XML_FALSE);
  }
}

void XmlReader::parse(std::string_view root) {
  // Once the source has made the text UTF-8, the encoding that the file declares is out of date.
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(
      XML_ParserCreate(input_.bytes.transcoded() ? "UTF-8" : nullptr), XML_ParserFree);
  if (!parser) throw std::bad_alloc();
  parser_ = parser.get();
  root_ = root;
  XML_SetUserData(parser_, this);
  XML_SetStartDoctypeDeclHandler(parser_, guarded<&XmlReader::on_doctype>);
  XML_SetSkippedEntityHandler(parser_, guarded<&XmlReader::on_unknown_entity>);
  XML_SetElementHandler(parser_, guarded<&XmlReader::on_start>, guarded<&XmlReader::on_end>);
  XML_SetCharacterDataHandler(parser_, guarded<&XmlReader::on_text>);
  feed();
  parser_ = nullptr;
}

void XmlReader::feed() {
  constexpr XML_Index kLeastPiece = 1 << 16;
  XML_Index fed = 0;
  XML_Index parsed = 0;
  for (bool last = false; !last;) {
    if (fed - parsed > XML_Index{kMaxLineBytes}) fail_long_value(input_, line());
    // Expat scans an unfinished tag again with each piece, so pieces grow with it.
    const auto wanted = static_cast<std::size_t>(std::max(kLeastPiece, (fed - parsed) / 2));
    auto* piece = static_cast<char*>(XML_GetBuffer(parser_, static_cast<int>(wanted)));
    if (piece == nullptr) throw std::bad_alloc();
    const std::size_t got = input_.bytes.read({piece, wanted});
    last = got == 0;
    const XML_Status status = XML_ParseBuffer(parser_, static_cast<int>(got), last);
    if (fault_) std::rethrow_exception(fault_);
    if (status != XML_STATUS_OK) fail_syntax(last);
    fed += static_cast<XML_Index>(got);
    parsed = std::max(parsed, XML_GetCurrentByteIndex(parser_));
  }
}

void XmlReader::fail_syntax(bool at_end) const {
  const XML_Error error = XML_GetErrorCode(parser_);
  if (error == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
  if (error == XML_ERROR_UNKNOWN_ENCODING || error == XML_ERROR_INCORRECT_ENCODING) {
    fail(
        "the XML declares an encoding that it does not have, or one other than UTF-8 and "
        "ISO-8859-1; name the true one with \a--encoding\a");
  }
  if (at_end && depth_ > 0) fail("the file ends inside an element; get the whole file");
  fail(fmt::format("the XML is broken at column {}: {}; correct it{}",
                   XML_GetCurrentColumnNumber(parser_) + 1, XML_ErrorString(error),
                   error == XML_ERROR_INVALID_TOKEN
                       ? ", writing & as &amp; and < as &lt;, or pass \a--encoding\a if the text "
                         "is not UTF-8"
                       : ""));
}

void XmlReader::on_doctype(const char*, const char*, const char*, int has_declarations) {
  if (has_declarations == 0) return;
  fail(
      "the DOCTYPE has declarations, such as entities, which are never expanded; write their text "
      "in their place, and remove it");
}

void XmlReader::on_unknown_entity(const char* name, int) {
  fail(fmt::format("the entity {} is never expanded; write its text in its place", quote(name)));
}

void XmlReader::on_start(const char* name, const char** attributes) {
  if (++depth_ > kMaxNesting) check_nesting(input_, depth_, line());
  if (skipped_depth_ != 0) return;
  Element element = {name, attributes};
  if (depth_ == 1) prefix_ = element.name.substr(0, element.name.find(':') + 1);
  if (element.name.starts_with(prefix_)) element.name.remove_prefix(prefix_.size());
  if (depth_ == 1) {
    if (element.name == root_) return;
    fail(fmt::format("the first element is {}, not '{}'; is the \a--format\a right?", quote(name),
                     root_));
  }
  if (enter(element)) {
    text_.clear();
  } else {
    skipped_depth_ = depth_;
  }
}

void XmlReader::on_end(const char*) {
  if (skipped_depth_ == 0 && depth_ > 1) {
    leave(std::string_view(text_).substr(0, text_.find_last_not_of(" \t\r\n") + 1));
    text_.clear();
  }
  if (skipped_depth_ == depth_) skipped_depth_ = 0;
  --depth_;
}

void XmlReader::on_text(const char* text, int size) {
  if (skipped_depth_ != 0) return;
  std::string_view piece(text, size);
  if (text_.empty())
    piece.remove_prefix(std::min(piece.find_first_not_of(" \t\r\n"), piece.size()));
  if (text_.size() + piece.size() > kMaxLineBytes) fail_long_value(input_, line());
  text_ += piece;
}

std::string_view XmlReader::required(const Element& element, std::string_view attribute) const {
  const std::string_view value = element[attribute];
  if (value.empty()) fail(fmt::format("the <{}> has no '{}'; add it", element.name, attribute));
  return value;
}

std::size_t XmlReader::line() const {
  return parser_ == nullptr ? 0 : XML_GetCurrentLineNumber(parser_);
}

}  // namespace apsp::io
