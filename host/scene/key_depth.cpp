#include "host/scene/key_depth.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "spindrift/error.h"

namespace spindrift {
namespace {

/// The length of the string, of any of TOML's four kinds, that `text` starts with.
size_t string_length(std::string_view text) {
  const char quote = text.front();
  const std::string_view triple = quote == '"' ? R"(""")" : "'''";
  const bool is_multiline = text.starts_with(triple);
  for (size_t at = is_multiline ? triple.size() : 1; at < text.size(); ++at) {
    if (quote == '"' && text[at] == '\\') {
      ++at;
    } else if (!is_multiline && (text[at] == quote || text[at] == '\n')) {
      return at + 1;
    } else if (text.substr(at).starts_with(triple)) {
      return std::min(text.find_first_not_of(quote, at), text.size());  // its own last letters may be quotes
    }
  }
  return text.size();
}

/// The length of the string, comment or single character that `text` starts with.
size_t token_length(std::string_view text) {
  if (text.front() == '"' || text.front() == '\'') return string_length(text);
  return text.front() == '#' ? std::min(text.find('\n'), text.size()) : 1;
}

}  // namespace

void refuse_deep_keys(std::string_view text, const std::string& origin) {
  int dots = 0;
  std::vector<int> outer_dots{0};  // at each bracket that is open
  for (size_t at = 0; at < text.size(); at += token_length(text.substr(at))) {
    const char letter = text[at];
    const bool may_end_key = letter == '=' || letter == ']';
    if (may_end_key && dots > kMaxKeyParts) {
      const auto line = 1 + std::ranges::count(text.substr(0, at), '\n');
      throw InputError(fmt::format("{}:{}: a key has more parts than the limit of {}", origin, line, kMaxKeyParts));
    }
    if (letter == '.') ++dots;
    if (letter == '[' || letter == '{') outer_dots.push_back(dots);
    if ((letter == ']' || letter == '}') && outer_dots.size() > 1) outer_dots.pop_back();
    if (letter == ',' || letter == '\n') dots = outer_dots.back();
  }
}

}  // namespace spindrift
