#include "host/geometry/mesh_repair.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "host/scene/keys.h"

namespace spindrift {
namespace {

/// If a binary body starts with a line feed, Assimp takes that for the end of the header's CR LF.
std::optional<std::string> repaired_ply(std::string bytes) {
  const size_t header_end = bytes.find("end_header");
  if (bytes.find("format binary") > header_end || !bytes.substr(header_end, 12).ends_with("\n\n")) return std::nullopt;
  return bytes.insert(bytes.find('\n', header_end), 1, '\r');
}

/// Some CAD programs write the keywords in capitals.
std::optional<std::string> repaired_stl(const std::string& bytes) {
  return bytes.starts_with("SOLID") && bytes.find('\0') == std::string::npos ? std::optional(lower_case(bytes))
                                                                             : std::nullopt;
}

/// Accepts a decimal point or a decimal comma.
bool is_number(std::string_view word) {
  std::string plain(word.substr(word.starts_with('+') ? 1 : 0));
  std::ranges::replace(plain, ',', '.');
  double value = 0;
  return !plain.empty() &&
         std::from_chars(plain.data(), plain.data() + plain.size(), value).ptr == plain.data() + plain.size();
}

/// Assimp skips a vertex that is indented, starts a number with its point, or has a seventh. Every face after it
/// then has the wrong corners.
class ObjRepairer {
 public:
  ObjRepairer(const std::filesystem::path& file, std::string_view bytes) : file_(file) {
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
    text_.reserve(bytes.size() + 1);
    while (!bytes.empty()) {
      const size_t length =
          std::ranges::find_if(bytes, [](char letter) { return letter == '\n' || letter == '\r'; }) - bytes.begin();
      add_line(bytes.substr(0, length));
      bytes.remove_prefix(std::min(length + (bytes.substr(length).starts_with("\r\n") ? 2 : 1), bytes.size()));
    }
  }

  std::string text() && { return std::move(text_); }

 private:
  void add_line(std::string_view line) {
    ++line_number_;
    if (line.ends_with('\\')) {
      continued_.append(line.substr(0, line.size() - 1)).push_back(' ');
      return;
    }
    if (!continued_.empty()) line = continued_.append(line);
    const std::string keyword = lower_case(take_word(line));
    text_ += keyword;
    if (keyword == "v" || keyword == "vt" || keyword == "vn") {
      add_numbers(line, keyword == "v");
    } else {
      text_ += line;
    }
    text_ += '\n';
    continued_.clear();
  }

  void add_numbers(std::string_view line, bool is_position) {
    line = line.substr(0, line.find('#'));
    int count = 0;
    for (std::string_view word = take_word(line); !word.empty() && count < 6; word = take_word(line), ++count) {
      if (is_position && !is_number(word)) refuse(fmt::format("\"{:.40}\" is not a number", word));
      text_.append(word.starts_with('.') ? " 0" : " ").append(word);
    }
    if (is_position && (count < 3 || count == 5))
      refuse(fmt::format("a vertex is x, y and z, and perhaps w or a colour, not {} numbers", count));
  }

  [[noreturn]] void refuse(std::string_view why) const {
    throw InputError(fmt::format("{}:{}: {}", file_.string(), line_number_, why));
  }

  const std::filesystem::path& file_;
  std::string text_;
  std::string continued_;
  int64_t line_number_ = 0;
};

}  // namespace

std::optional<std::string> repaired_mesh(const std::filesystem::path& file, MeshFormat format, std::string bytes) {
  if (format == MeshFormat::ply) return repaired_ply(std::move(bytes));
  if (format == MeshFormat::stl) return repaired_stl(bytes);
  if (format == MeshFormat::obj) return ObjRepairer(file, bytes).text();
  return std::nullopt;
}

}  // namespace spindrift
