#include "host/files/usd_stage.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <set>

#include "spindrift/error.h"

namespace spindrift {
namespace {

/// Opens a temporary file beside the output, where there should be disk space. It is unlinked at once, so it disappears
/// however the program ends.
std::FILE* open_nameless(const std::filesystem::path& beside) {
  std::string name = beside.parent_path() / ".spindrift-XXXXXX";
  const int descriptor = mkstemp(name.data());
  if (descriptor < 0) return nullptr;
  unlink(name.c_str());
  return fdopen(descriptor, "w+b");
}

std::string as_string(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char letter : text) {
    const bool is_plain = letter >= ' ' && letter != '"' && letter != '\\';
    quoted += is_plain ? std::string(1, letter) : fmt::format("\\{:03o}", letter);
  }
  return quoted + '"';
}

/// Older readers take only ASCII letters, digits and underscores, with no digit first.
std::string as_identifier(std::string name, std::set<std::string>& taken) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  for (char& letter : name) {
    if (!is_digit(letter) && (letter < 'a' || letter > 'z') && (letter < 'A' || letter > 'Z')) letter = '_';
  }
  if (name.empty() || is_digit(name.front())) name.insert(0, 1, '_');
  std::string unique = name;
  for (int number = 2; !taken.insert(unique).second; ++number) unique = fmt::format("{}_{}", name, number);
  return unique;
}

}  // namespace

UsdStage::UsdStage(const std::filesystem::path& file, std::optional<double> fps)
    : file_(file), fps_(fps), output_(file), waiting_(open_nameless(file), &std::fclose), in_transit_(1 << 18) {
  if (!waiting_) fail();
}

void UsdStage::add_prim(std::string_view type, std::string name, std::string_view fixed_line) {
  prims_.push_back({type, std::move(name), fixed_line, {}});
}

void UsdStage::begin_frame(int64_t frame) {
  if (!frames_.empty() && frame <= frames_.back()) {
    throw InputError(fmt::format("{}: frames must rise, but {} comes after {}", file_.string(), frame, frames_.back()));
  }
  frames_.push_back(frame);
}

void UsdStage::open(size_t prim, const Declaration& declaration) {
  Attribute& attribute = prims_.at(prim).attributes[declaration.type_and_name];
  attribute.declaration = declaration;
  open_ = &attribute.frames[frames_.back()];
}

void UsdStage::write(std::string_view text) {
  if (text.empty()) return;
  if (std::fwrite(text.data(), 1, text.size(), waiting_.get()) != text.size()) fail();
  if (open_->empty() || open_->back().first + open_->back().bytes != waiting_bytes_) open_->push_back({waiting_bytes_});
  open_->back().bytes += std::ssize(text);
  waiting_bytes_ += std::ssize(text);
}

void UsdStage::finish() {
  if (std::fflush(waiting_.get()) != 0) fail();
  output_.write("#usda 1.0\n(\n    defaultPrim = \"Spindrift\"\n    metersPerUnit = 1\n    upAxis = \"Y\"\n");
  if (fps_ && !frames_.empty()) {
    output_.write(fmt::format(
        "    startTimeCode = {0}\n    endTimeCode = {1}\n    timeCodesPerSecond = {2}\n    framesPerSecond = {2}\n",
        frames_.front(), frames_.back(), *fps_));
  }
  output_.write(")\n\ndef Xform \"Spindrift\"\n{\n");
  std::set<std::string> taken;
  for (const Prim& prim : prims_) {
    output_.write(fmt::format("    def {} \"{}\" (customData = {{string name = {}}})\n    {{\n", prim.type,
                              as_identifier(prim.name, taken), as_string(prim.name)));
    if (!prim.fixed_line.empty()) output_.write(fmt::format("        {}\n", prim.fixed_line));
    for (const auto& entry : prim.attributes) write_attribute(entry.second);
    output_.write("    }\n");
  }
  output_.write("}\n");
  output_.commit();
}

void UsdStage::write_attribute(const Attribute& attribute) {
  const auto& [type_and_name, metadata, is_steady] = attribute.declaration;
  // A file of one frame keeps its time, so that a sequence of them can be stitched.
  if (attribute.frames.size() == 1 && (!fps_ || is_steady || frames_.size() > 1)) {
    output_.write(fmt::format("        {} = ", type_and_name));
    write_array(attribute.frames.begin()->second);
    output_.write(fmt::format("{}\n", metadata));
    return;
  }
  output_.write(fmt::format("        {0}{1}\n        {0}.timeSamples = {{\n", type_and_name, metadata));
  for (const int64_t frame : frames_) {
    output_.write(fmt::format("            {}: ", frame));
    write_array(std::prev(attribute.frames.upper_bound(frame))->second);
    output_.write(",\n");
  }
  output_.write("        }\n");
}

void UsdStage::write_array(const std::vector<Piece>& pieces) {
  output_.write("[");
  for (const Piece& piece : pieces) {
    const int64_t end = piece.first + piece.bytes - (&piece == &pieces.back() ? 1 : 0);  // less the last comma
    for (int64_t at = piece.first; at < end;) {
      const ssize_t bytes =
          pread(fileno(waiting_.get()), in_transit_.data(), std::min(end - at, std::ssize(in_transit_)), at);
      if (bytes <= 0) fail();
      output_.write({in_transit_.data(), static_cast<size_t>(bytes)});
      at += bytes;
    }
  }
  output_.write("]");
}

void UsdStage::fail() const {
  throw std::runtime_error(fmt::format("{}: cannot be written: {}", file_.string(), std::strerror(errno)));
}

}  // namespace spindrift
