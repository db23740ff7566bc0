#include "host/files/output_file.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <random>
#include <utility>

#include "host/scene/keys.h"

namespace spindrift {

namespace fs = std::filesystem;

OutputFile::OutputFile(const fs::path& file) : name_(file), target_(file) {
  std::error_code missing;
  const fs::file_status status = fs::status(file, missing);
  if (fs::is_regular_file(status)) target_ = fs::canonical(file);  // through a link, and not over it
  if (fs::is_regular_file(status) || !fs::exists(status)) {
    // Machines that share a folder do not share process numbers.
    std::random_device random;
    aside_ = target_.parent_path() / fmt::format(".spindrift-{:08x}{:08x}.part", random(), random());
  }
  stream_ = std::fopen(aside_.empty() ? file.c_str() : aside_.c_str(), "wb");
  if (stream_ == nullptr) fail();
  if (fs::is_regular_file(status)) fs::permissions(aside_, status.permissions(), missing);
}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (!aside_.empty()) std::remove(aside_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) fail();
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) fail();
  if (!aside_.empty() && std::rename(aside_.c_str(), target_.c_str()) != 0) fail();
  aside_.clear();
}

void OutputFile::fail() const {
  const char* cause = errno == ENOENT ? "its folder does not exist" : std::strerror(errno);
  throw std::runtime_error(fmt::format("{}: cannot be written: {}", name_.string(), cause));
}

void require_extension(const fs::path& file, std::string_view extension) {
  if (extension_of(file) == extension) return;
  throw InputError(fmt::format("{}: the name must end in {}", file.string(), extension));
}

}  // namespace spindrift
