// Runs a scene on a GPU or on the CPU. The state is the same on either, bit for bit.
#pragma once

#include <glm/vec4.hpp>

#include <functional>
#include <memory>
#include <memory_resource>
#include <span>

#include "spindrift/device_views.h"
#include "spindrift/frame.h"
#include "spindrift/scene.h"

struct CUstream_st;

namespace spindrift {

enum class DeviceKind : uint8_t { automatic, cpu, cuda };

struct Options {
  DeviceKind device = DeviceKind::automatic;
  int cuda_device = 0;
  CUstream_st* stream = nullptr;  // all work is enqueued on it
  int threads = 0;                // on the CPU; 0 for all
  int vector_bits = 0;            // on the CPU: 128, 256 or 512; 0 for the widest
  /// If set, all device memory comes from this allocator, which must outlive the simulation.
  std::pmr::memory_resource* memory = nullptr;
  /// Whether a small scene's frame of many launches is replayed as a CUDA graph. Profilers see more without.
  bool graphs = true;
  /// As `Simulation::on_long_work`, and it covers the constructor's prewarm too.
  std::function<void()> on_long_work{};
  /// Lets pools start small and grow on demand, where the scene gives only an upper bound: for sub-emitters, and for
  /// particles that can die early. An advance may then wait, allocate and change the frame's layout, and views are
  /// valid only until the next one.
  bool grows = false;
};

/// The device that these options open, such as "cuda:0 (NVIDIA H100)". Throws with the cause if they open none.
std::string describe_device(const Options& options);

/// What a scene needs on its device. Working it out loads the meshes, and allocates nothing else that is large.
struct Footprint {
  std::vector<int64_t> slots;  // for each emitter
  std::vector<int> substeps;   // of its steps; 0 with no contacts
  size_t state_bytes = 0;
  size_t drawing_bytes = 0;  // more, if it is drawn
  /// For each emitter, whether its capacity grows on demand. If so, it is counted here at its `estimate_peak`.
  std::vector<bool> grows{};
  bool is_upper_bound = false;  // some particles can die early, or a mesh may shed fewer than its rate
};
Footprint footprint_of(Scene scene, const Options& options = {});

/// A total is empty if it depends on history that a jump skipped.
struct Census {
  struct Count {
    int64_t alive = 0;
    std::optional<int64_t> born;
    /// Particles removed because their position or velocity ran off to infinity.
    std::optional<int64_t> dropped;
    /// Collisions of this emitter's particles that came after a sub-emitter's `max_events`.
    std::optional<int64_t> events_past_limit;
  };

  Count total;
  std::vector<Count> emitters;  // in the scene's order
  /// For each mesh, the flakes that have settled on it by the last whole step.
  std::vector<int64_t> settled;
};

struct ParticleState {
  int emitter;  // its place in the scene
  uint64_t id;
  vec3 position;
  vec3 velocity;
  float age;
  float lifetime;
  float size;
  float rotation;   // degrees
  glm::vec4 color;  // linear, with straight alpha
  int frame;
  int next_frame;
  float blend;
};

struct AttributeInfo {
  std::string name;
  int numbers;  // 1, or 3 for a vector
};

struct SavedState;
struct SimulationParts;

/// A checkpoint in the host's memory. It outlives its simulation, and copies of it share that memory.
class Snapshot {
 public:
  /// The time of the whole step that it holds.
  double time() const { return time_; }
  size_t bytes() const;

 private:
  friend class Simulation;
  Snapshot(std::shared_ptr<const SavedState> state, double time) : state_(std::move(state)), time_(time) {}

  std::shared_ptr<const SavedState> state_;
  double time_;
};

class Simulation {
 public:
  /// Allocates all that stepping needs, and stands at time 0. Throws InputError if the scene is not valid or does not
  /// fit.
  explicit Simulation(Scene scene, const Options& options = {});
  /// The same, but it needs `advance_to` or `restore` before it is read. That spares it a prewarm that is not wanted.
  struct Unstarted {};
  Simulation(Scene scene, const Options& options, Unstarted);
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  const Scene& scene() const;
  /// As given, with the device and the threads that the defaults chose.
  const Options& options() const;
  /// Such as "cuda:0 (NVIDIA H100)".
  std::string device_name() const;
  double time() const;

  /// Goes to any time, forwards or back. A time between steps is shown as a partial step and never stored,
  /// so the route taken makes no difference. This only enqueues work.
  void advance_to(double seconds);
  /// The same, and writes what there is to draw in the same pass.
  void advance_to(double seconds, const FrameTarget& target);
  /// The same, into `own_frame_memory`, which it returns. With `Options::grows`, that is always large enough.
  std::span<std::byte> advance_to_own_frame(double seconds, vec3 eye = vec3(0), vec3 forward = {0, 0, -1});
  /// Takes one whole step by the device's own clock, so the caller may capture it in a CUDA graph and replay it. From
  /// then on, any call that needs the time waits to read that clock. Throws InputError for a scene that the host has to
  /// step: one with contacts, shedding or memory that grows, or with a target, deformed meshes.
  void enqueue_step();
  void enqueue_step(const FrameTarget& target);
  /// Whether going back in time means running again from the start, as with contacts, settling snow or endless
  /// lifetimes, or once the caller can steer the scene. Snapshots are then the quick way back.
  bool has_history() const;
  /// The time of the whole step that is `steps` after the present one.
  double time_after(int64_t steps) const;

  /// `check` is called now and then during a long advance or export, and may throw to end it. An advance
  /// that is ended leaves the simulation needing another before it is read.
  void on_long_work(std::function<void()> check);

  /// What the particles of the emitter at this place in the scene have besides a ParticleState.
  std::vector<AttributeInfo> attributes(size_t emitter) const;
  const FrameLayout& frame_layout() const;
  /// Whether the vertices of the mesh at this place in the scene may differ from what they were at that time, for any
  /// cause: its own keys, a roof that moves, flakes that settle, or a handle.
  bool mesh_changed_since(size_t mesh, double seconds) const;
  /// Memory of the right size and on the right device to be a FrameTarget's, which the simulation keeps.
  std::span<std::byte> own_frame_memory();

  /// Enqueues a command for each batch of `group`, in the frame that `target` holds. Vertex v of those draws belongs to
  /// the group's record v / `vertices_each`. `commands` is on the device.
  void write_draw_commands(const FrameTarget& target, const DrawGroup& group, std::span<DrawCommand> commands,
                           int vertices_each);

  // Steering the scene from the caller's code. These only enqueue work. Going back in time forgets what was steered and
  // fired.
  ParticleView particles(std::string_view emitter);
  /// Identifies one of the emitter's `attributes`, for use with its ParticleView.
  AttributeId attribute(std::string_view emitter, std::string_view name) const;
  /// Counts the emitter's live particles into device memory, and returns the count's address, which never changes.
  const int64_t* count_alive(std::string_view emitter);
  /// The emitter must have `reports`.
  EventView events(std::string_view emitter) const;
  /// Moves a handle to `value` in a straight line over the next advance, or at once if that advance takes no time.
  void move(Handle handle, vec3 value);
  /// Emits a burst just after the present time. Returns false, with none born, if it would exceed the emitter's
  /// `capacity`.
  [[nodiscard]] bool fire(std::string_view emitter, int64_t count);

  // These wait for the device.
  void wait();
  Census census();
  /// A hash of the whole state at the last whole step.
  uint64_t hash();
  /// Hands over the live particles in the order of emitter and id, in pieces that are each of one emitter.
  /// `take` must not move the simulation.
  void read_particles(const std::function<void(std::span<const ParticleState>)>& take);
  std::vector<ParticleState> read_particles();
  /// The same, with the numbers of each particle's `attributes` in turn.
  void read_particles_and_attributes(
      const std::function<void(std::span<const ParticleState>, std::span<const float>)>& take);
  /// Downloads the emitter's `events`, sorted by time and id.
  std::vector<Event> read_events(std::string_view emitter);
  /// The vertices of the mesh at this place in the scene, deformed and in the world. Its Geometry has the triangles.
  std::vector<Vertex> read_mesh(size_t mesh);
  /// Writes a checkpoint of the last whole step. A file that exists is replaced whole or not at all. Throws
  /// InputError after a `fire`, which no checkpoint can hold.
  void save_state(const std::filesystem::path& file);
  /// Goes to the step of a checkpoint, from either device. Throws InputError with the reason, and changes nothing,
  /// if the file is cut off, altered, from a newer release or from a scene whose particles move differently.
  void load_state(const std::filesystem::path& file);
  /// As `save_state` and `load_state`, in memory.
  Snapshot snapshot();
  void restore(const Snapshot& snapshot);
  /// Copies from the device's memory to the host's.
  void download(std::span<const std::byte> from, std::byte* to);

 private:
  friend struct SimulationParts;
  std::unique_ptr<SimulationParts> parts_;
};

}  // namespace spindrift
