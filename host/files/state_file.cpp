#include "host/files/state_file.h"

#include <fmt/format.h>
#include <zlib.h>

#include <bit>

#include "host/files/output_file.h"
#include "host/scene/input_file.h"
#include "host/simulation/parts.h"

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
  uint32_t has_totals;  // before version 3, which has it for each emitter
  uint32_t emitters;
};

/// Before version 3.
struct EarlyParticle {
  SavedParticle particle;
  uint32_t collisions;
  uint32_t reserved;
};

// The structs are written as they lie in memory.
static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(Envelope) == 16 && sizeof(Summary) == 24);
static_assert(sizeof(SavedEmitter::Totals) == 24 && sizeof(SavedParticle) == 40 && sizeof(EarlyParticle) == 48);

InputError refuse_state_file(const std::filesystem::path& file, std::string_view reason) {
  return InputError(fmt::format("{}: cannot be loaded as a checkpoint: {}", file.string(), reason));
}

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
  const Summary summary{state.fingerprint, state.step, 0, static_cast<uint32_t>(state.emitters.size())};
  take(bytes_of(&summary));
  for (const SavedEmitter& emitter : state.emitters) {
    take_list(std::span(emitter.totals ? &*emitter.totals : nullptr, emitter.totals ? 1 : 0));
    take_list(emitter.particles);
    const uint64_t attributes = emitter.attributes.size();
    take(bytes_of(&attributes));
    for (const auto& [name, words] : emitter.attributes) {
      take_list(name);
      take_list(words);
    }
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
  /// A count, and then that many.
  template <class T>
  std::vector<T> take_list() {
    return take<T>(take<uint64_t>());
  }
};

SavedEmitter read_emitter(Cursor& cursor) {
  SavedEmitter emitter;
  for (const SavedEmitter::Totals& totals : cursor.take_list<SavedEmitter::Totals>()) emitter.totals = totals;
  emitter.particles = cursor.take_list<SavedParticle>();
  for (auto left = cursor.take<uint64_t>(); left > 0; --left) {
    const std::vector<char> name = cursor.take_list<char>();
    emitter.attributes[{name.begin(), name.end()}] = cursor.take_list<uint32_t>();
  }
  return emitter;
}

SavedEmitter read_early_emitter(Cursor& cursor, bool has_totals) {
  SavedEmitter emitter;
  if (const auto totals = cursor.take<SavedEmitter::Totals>(); has_totals) emitter.totals = totals;
  std::vector<uint32_t> collisions;
  for (const EarlyParticle& early : cursor.take_list<EarlyParticle>()) {
    emitter.particles.push_back(early.particle);
    collisions.push_back(early.collisions);
  }
  if (std::ranges::any_of(collisions, std::identity())) emitter.attributes[kCollisionCount] = std::move(collisions);
  return emitter;
}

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
  SavedState state{summary.fingerprint, summary.step, {}, {}};
  while (state.emitters.size() < summary.emitters)
    state.emitters.push_back(version >= 3 ? read_emitter(cursor) : read_early_emitter(cursor, summary.has_totals != 0));
  const uint64_t meshes = version >= 2 ? cursor.take<uint64_t>() : 0;
  while (state.landings.size() < meshes) state.landings.push_back(cursor.take_list<uint64_t>());
  if (version >= 3) state.geometry = cursor.take_list<uint64_t>();
  state.counts_shed_births = version >= 3;
  return state;
}

void Simulation::save_state(const std::filesystem::path& file) {
  parts_->catch_up();
  write_state_file(file, parts_->checkpoint().gather());
}

void Simulation::load_state(const std::filesystem::path& file) {
  // Allow half the free memory, since the file's bytes and the parsed state are held at the same time.
  const SavedState state = read_state_file(file, kernels::open_cpu()->free_bytes() / 2);
  Checkpoint checkpoint = parts_->checkpoint();
  if (const auto fault = checkpoint.fault_in(state)) throw refuse_state_file(file, *fault);
  checkpoint.restore(state);
  advance_to(time_after(0));
}

}  // namespace spindrift
