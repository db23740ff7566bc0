#include "host/scene/input_file.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "spindrift/error.h"

namespace spindrift {

std::string read_file(const std::filesystem::path& file, size_t max_bytes) {
  const auto refuse = [&](std::string_view why) { return InputError(fmt::format("{}: {}", file.string(), why)); };
  const auto too_large = [&] {
    return refuse(fmt::format("the file is larger than the limit of {} MiB", max_bytes >> 20));
  };
  std::error_code unknown;
  if (std::filesystem::is_directory(file, unknown)) throw refuse("this is a folder; name a file in it");
  if (const size_t size = std::filesystem::file_size(file, unknown); !unknown && size > max_bytes) throw too_large();

  // In pieces, since a pipe has no size.
  std::ifstream stream(file, std::ios::binary);
  std::string bytes;
  for (std::array<char, 1 << 16> piece{}; stream.read(piece.data(), piece.size()), stream.gcount() > 0;) {
    bytes.append(piece.data(), stream.gcount());
    if (bytes.size() > max_bytes) throw too_large();
  }
  if (!stream.eof()) throw refuse(fmt::format("cannot be read: {}", std::strerror(errno)));
  return bytes;
}

}  // namespace spindrift
