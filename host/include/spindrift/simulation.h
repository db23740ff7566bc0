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
  /// Gives all of the device's memory, if set, and must outlive the simulation.
  std::pmr::memory_resource* memory = nullptr;
  /// Whether a small scene's frame of many launches is replayed as a CUDA graph. Profilers see more without.
  bool graphs = true;
  /// As `Simulation::on_long_work`, and it covers the constructor's prewarm too.
  std::function<void()> on_long_work{};
};

/// The device that these options open, such as "cuda:0 (NVIDIA H100)". Throws with the cause if they open none.
std::string describe_device(const Options& options);

/// The bytes a second, read and written, of a large copy within that device's memory.
double measure_copy_bandwidth(const Options& options);

/// What a scene needs on its device. Working it out loads the meshes, and allocates nothing else that is large.
struct Footprint {
  std::vector<int64_t> slots;  // for each emitter
  std::vector<int> substeps;   // of its steps; 0 with no contacts
  size_t state_bytes = 0;
  size_t drawing_bytes = 0;  // more, if it is drawn
};
Footprint footprint_of(Scene scene);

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

struct StageTime {
  std::string_view name;
  double milliseconds;
};

struct SavedState;

/// A checkpoint in the host's memory. It outlives its simulation, and copies of it share that memory.
class Snapshot {
 public:
  /// Of its whole step.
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
  /// so the way there makes no difference. This only enqueues work.
  void advance_to(double seconds);
  /// The same, and writes what there is to draw in the same pass.
  void advance_to(double seconds, const FrameTarget& target);
  /// Takes one whole step by the device's own clock, so the caller may capture it in a CUDA graph and replay it. From
  /// then on, any call that needs the time waits to read that clock. Throws InputError for a scene that the host has to
  /// step: one with contacts or shedding, or with a target, deformed meshes.
  void enqueue_step();
  void enqueue_step(const FrameTarget& target);
  /// Whether going back in time means running again from the start, as with contacts, settling snow or endless
  /// lifetimes, or once the caller has a hand in the scene. Snapshots are then the quick way.
  bool has_history() const;
  /// The time of the whole step that is `steps` after the present one.
  double time_after(int64_t steps) const;

  /// `check` is called now and then during a long advance or export, and may throw to end it. An advance
  /// that is ended leaves the simulation needing another before it is read.
  void on_long_work(std::function<void()> check);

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

  // The caller's hand in the scene. These only enqueue. Going back in time forgets what was steered and fired.
  ParticleView particles(std::string_view emitter);
  /// Counts those of that view that are alive now, into the device's memory. The address is always the same.
  const int64_t* count_alive(std::string_view emitter);
  /// The emitter must have `reports`.
  EventView events(std::string_view emitter) const;
  /// The value travels there in a straight line during the next advance, or jumps if that takes no time.
  void move(Handle handle, vec3 value);
  /// Gives birth just after the present time. Returns false, with none born, if they would pass the `capacity`.
  [[nodiscard]] bool fire(std::string_view emitter, int64_t count);

  // These wait for the device.
  void wait();
  Census census();
  /// Of the whole state at the last whole step.
  uint64_t hash();
  /// Hands over the live particles in the order of emitter and id, in pieces that are each of one emitter.
  /// `take` must not move the simulation.
  void read_particles(const std::function<void(std::span<const ParticleState>)>& take);
  std::vector<ParticleState> read_particles();
  /// Those of `events`, in order of time and id.
  std::vector<Event> read_events(std::string_view emitter);
  /// The vertices of the mesh at this place in the scene, deformed and in the world. Its Geometry has the triangles.
  std::vector<Vertex> read_mesh(size_t mesh);
  /// Writes a checkpoint of the last whole step. A file that exists is replaced whole or not at all. Throws
  /// InputError after a `fire`, which no checkpoint can hold.
  void save_state(const std::filesystem::path& file);
  /// Goes to the step of a checkpoint, from either device. Throws InputError with the reason, and changes nothing,
  /// if the file is cut off, altered, from a newer release or from a scene whose particles move otherwise.
  void load_state(const std::filesystem::path& file);
  /// As `save_state` and `load_state`, in memory.
  Snapshot snapshot();
  void restore(const Snapshot& snapshot);
  /// Copies from the device's memory to the host's.
  void download(std::span<const std::byte> from, std::byte* to);

  /// The bytes that one step and its draw records must read and write, with the particles as they are now.
  size_t bytes_moved_by_frame();
  /// Runs `work`, and returns how long the device took over each stage of it, in order.
  std::vector<StageTime> time_stages(const std::function<void()>& work);
  /// Runs `work` that many times with no wait between, and returns how long the device took over each.
  std::vector<double> time_each(int times, const std::function<void()>& work);

 private:
  friend class Painter;
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace spindrift
