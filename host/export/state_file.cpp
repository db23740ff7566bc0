#include "host/export/state_file.h"

#include <fmt/format.h>
#include <zlib.h>

#include <bit>

#include "host/assets/input_file.h"
#include "host/export/output_file.h"

namespace spindrift {
namespace {

constexpr std::string_view kMagic = "SPINSAVE";
constexpr uint32_t kVersion = 3;

/// Follows the magic word, in every version.
struct Envelope {
  uint32_t version;
  uint32_t checksum;  // CRC-32 of the contents
  uint64_t bytes;     // of the contents
};

struct Summary {
  uint64_t fingerprint;
  int64_t step;
  uint32_t has_totals;
  uint32_t emitters;
};

// The structs are written as they lie in memory.
static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(Envelope) == 16 && sizeof(Summary) == 24);
static_assert(sizeof(SavedEmitter::Totals) == 24 && sizeof(SavedParticle) == 48);

template <class T>
std::string_view bytes_of(const T* values, size_t count = 1) {
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

uint32_t add_to_checksum(uint32_t checksum, std::string_view bytes) {
  // zlib takes a null pointer as a request to start again.
  return bytes.empty() ? checksum : crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

void for_each_piece(const SavedState& state, auto take) {
  const auto take_list = [&](const auto& list) {
    const uint64_t count = list.size();
    take(bytes_of(&count));
    take(bytes_of(list.data(), count));
  };
  const Summary summary{state.fingerprint, state.step, state.has_totals, static_cast<uint32_t>(state.emitters.size())};
  take(bytes_of(&summary));
  for (const SavedEmitter& emitter : state.emitters) {
    take(bytes_of(&emitter.totals));
    take_list(emitter.particles);
  }
  const uint64_t meshes = state.landings.size();
  take(bytes_of(&meshes));
  for (const std::vector<uint64_t>& counts : state.landings) take_list(counts);
  take_list(state.geometry);
}

/// Takes values off the front of a file's bytes.
struct Cursor {
  const std::filesystem::path& file;
  std::string_view rest;

  template <class T>
  std::vector<T> take(uint64_t count) {
    if (count > rest.size() / sizeof(T)) throw refuse_state_file(file, "it is cut off");
    std::vector<T> values(count);
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(values.data()), count * sizeof(T)));
    return values;
  }
  template <class T>
  T take() {
    return take<T>(1).front();
  }
};

/// Returns the version.
uint32_t open_envelope(Cursor& cursor) {
  const auto refuse = [&](std::string_view reason) { return refuse_state_file(cursor.file, reason); };
  if (!kMagic.starts_with(cursor.rest.substr(0, kMagic.size()))) throw refuse("it is some other kind of file");
  cursor.take<char>(kMagic.size());
  const auto envelope = cursor.take<Envelope>();
  if (envelope.version > kVersion) {
    throw refuse(
        fmt::format("its format is version {}, which is newer than this program's {}", envelope.version, kVersion));
  }
  if (cursor.rest.size() < envelope.bytes) {
    throw refuse(fmt::format("it is cut off, {} bytes short", envelope.bytes - cursor.rest.size()));
  }
  if (envelope.version == 0 || cursor.rest.size() > envelope.bytes ||
      add_to_checksum(0, cursor.rest) != envelope.checksum) {
    throw refuse("it has been altered, and does not match its checksum");
  }
  return envelope.version;
}

}  // namespace

InputError refuse_state_file(const std::filesystem::path& file, std::string_view reason) {
  return InputError(fmt::format("{}: cannot be loaded as a checkpoint: {}", file.string(), reason));
}

void write_state_file(const std::filesystem::path& file, const SavedState& state) {
  Envelope envelope{kVersion, 0, 0};
  for_each_piece(state, [&](std::string_view piece) {
    envelope.checksum = add_to_checksum(envelope.checksum, piece);
    envelope.bytes += piece.size();
  });
  OutputFile output(file);
  output.write(kMagic);
  output.write(bytes_of(&envelope));
  for_each_piece(state, [&](std::string_view piece) {
    if (!piece.empty()) output.write(piece);
  });
  output.commit();
}

SavedState read_state_file(const std::filesystem::path& file, size_t max_bytes) {
  const std::string bytes = read_file(file, max_bytes);
  Cursor cursor{file, bytes};
  const uint32_t version = open_envelope(cursor);
  const auto summary = cursor.take<Summary>();
  SavedState state{summary.fingerprint, summary.step, summary.has_totals != 0, {}, {}};
  while (state.emitters.size() < summary.emitters) {
    const auto totals = cursor.take<SavedEmitter::Totals>();
    state.emitters.push_back({totals, cursor.take<SavedParticle>(cursor.take<uint64_t>())});
  }
  const uint64_t meshes = version >= 2 ? cursor.take<uint64_t>() : 0;
  while (state.landings.size() < meshes) state.landings.push_back(cursor.take<uint64_t>(cursor.take<uint64_t>()));
  if (version >= 3) state.geometry = cursor.take<uint64_t>(cursor.take<uint64_t>());
  return state;
}

}  // namespace spindrift
