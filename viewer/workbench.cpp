#include "viewer/workbench.h"

#include "spindrift/framing.h"

namespace spindrift::viewer {
namespace {

constexpr std::chrono::milliseconds kBetweenMeasures(400);

float aspect_of(glm::ivec2 size) { return static_cast<float>(size.x) / static_cast<float>(size.y); }

std::string camera_keys(const Draft& draft) {
  std::string keys;
  const auto camera = std::ranges::find(draft.controls().groups, "camera", &ControlGroup::path);
  for (const Control& control : camera->controls) keys += control.value() + "\n";
  return keys;
}

}  // namespace

Workbench::Shown::Shown(Draft given, const Setup& setup)
    : draft(std::move(given)),
      simulation(draft.scene(), setup.simulation, Simulation::Unstarted{}),
      renderer(simulation, setup.drawing) {
  simulation.on_long_work(setup.on_long_work);
  statistics.footprint = footprint_of(draft.scene(), setup.simulation);
}

void Workbench::Shown::draw(double time, glm::ivec2 size, const View& view, bool measured) {
  if (!measured) return renderer.draw(time, size, view);
  const auto began = std::chrono::steady_clock::now();
  statistics.stages = time_stages(simulation, [&] { renderer.draw(time, size, view); });
  glFinish();
  statistics.milliseconds = 1000 * Timeline::Seconds(std::chrono::steady_clock::now() - began).count();
  statistics.census = simulation.census();
  statistics.time = time;
}

Workbench::Workbench(Draft draft, FileWatch watch, Setup setup, glm::ivec2 size)
    : setup_(std::move(setup)), watch_(std::move(watch)), size_(size) {
  timeline.seek(setup_.time);
  show(std::move(draft), timeline, {}, /*is_same_file=*/false);
}

/// Nothing is replaced until the new scene has been drawn once.
void Workbench::show(Draft draft, Timeline clock, const Orbit& moves, bool is_same_file) {
  auto next = std::make_unique<Shown>(std::move(draft), setup_);
  // A view that was fitted to the scene would otherwise move with every change to it.
  const bool is_same_camera = is_same_file && camera_keys(next->draft) == camera_keys(shown_->draft);
  const SceneCamera camera = is_same_camera ? *camera_ : SceneCamera(next->draft.scene());
  clock.adopt(next->simulation, is_same_file ? &shown_->simulation : nullptr);
  const double time = clock.approach(next->simulation);
  next->draw(time, size_, moves.apply(camera.at(time, aspect_of(size_))), /*measured=*/true);

  for (const std::string& notice : next->draft.notices()) {
    if (!shown_ || std::ranges::count(shown_->draft.notices(), notice) == 0) setup_.drawing.notify(notice);
  }
  shown_ = std::move(next);
  camera_ = camera;
  timeline = std::move(clock);
  orbit = moves;
  shot_ = {time, size_, orbit.turn, orbit.shift, orbit.zoom};
}

void Workbench::attempt(std::string& fault, const std::function<void()>& step) {
  const std::string before = error();
  try {
    step();
    fault.clear();
    refusal_.clear();
    return;
  } catch (const std::bad_alloc&) {
    fault = "there is too little memory to hold that scene beside this one";
  } catch (const std::runtime_error& failure) {
    fault = failure.what();
  }
  if (&fault != &refusal_) refusal_.clear();
  if (fault != before) setup_.drawing.notify(fault);
}

void Workbench::open(const std::filesystem::path& file_or_name) {
  attempt(refusal_, [&] {
    FileWatch watch;
    const std::string edits = draft().edits_as_options();
    show(Draft({file_or_name}, watch), Timeline(), {}, /*is_same_file=*/false);
    if (!edits.empty()) setup_.drawing.notify("the edits to the last scene were " + edits);
    watch_ = std::move(watch);
    file_fault_.clear();
  });
}

void Workbench::reload() {
  attempt(file_fault_, [&] { show(draft().reloaded(watch_), timeline, orbit, /*is_same_file=*/true); });
}

void Workbench::edit(const Draft::Edit& edit) {
  attempt(refusal_, [&] { show(draft().edited(edit, watch_), timeline, orbit, /*is_same_file=*/true); });
}

void Workbench::undo(const std::string& path) {
  attempt(refusal_, [&] { show(draft().undone(path, watch_), timeline, orbit, /*is_same_file=*/true); });
}

void Workbench::frame_all() {
  attempt(refusal_, [&] {
    const std::optional<Bounds> bounds = present_bounds(shown_->simulation);
    if (bounds) orbit = framing(*bounds, camera_->at(shot_.time, aspect_of(size_)), orbit, aspect_of(size_));
  });
}

bool Workbench::follow_files() {
  if (!watch_.take_change()) return false;
  reload();
  return true;
}

bool Workbench::draw(glm::ivec2 size) {
  size_ = size;
  try {
    const Shot shot{timeline.approach(shown_->simulation), size, orbit.turn, orbit.shift, orbit.zoom};
    if (shot == shot_ && (!measures || statistics().time == shot.time)) return false;
    const auto now = std::chrono::steady_clock::now();
    const bool is_due = measures && (!timeline.playing || now - measured_at_ > kBetweenMeasures);
    shown_->draw(shot.time, size, orbit.apply(camera_->at(shot.time, aspect_of(size))), is_due);
    if (is_due) measured_at_ = now;
    shot_ = shot;
  } catch (const InputError& failure) {  // such as a time that is too late for the scene
    if (timeline.time() == shot_.time) throw;
    refusal_ = failure.what();
    timeline.playing = false;
    timeline.seek(shot_.time);
  }
  return true;
}

}  // namespace spindrift::viewer
