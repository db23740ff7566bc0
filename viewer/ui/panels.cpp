#include "viewer/ui/panels.h"

#include <fmt/format.h>

namespace spindrift::viewer {
namespace {

constexpr int kFixed = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;

void mark_on_slider(double share, ImU32 color) {
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  if (share > 1) return;
  const float x = std::lerp(low.x, high.x, static_cast<float>(share));
  ImGui::GetWindowDrawList()->AddRectFilled({x, high.y - ems(0.25F)}, {x + ems(0.1F), high.y}, color);
}

void show_scrubber(Workbench& bench, float width) {
  Timeline& timeline = bench.timeline;
  const double start = 0;
  double time = timeline.time();
  ImGui::SetNextItemWidth(std::max(width, ems(4)));
  if (ImGui::SliderScalar("##time", ImGuiDataType_Double, &time, &start, &timeline.length, "%.3f s") && time >= 0) {
    timeline.playing = false;
    timeline.seek(std::min(time, kSceneTime.high));
  }
  for (const double kept : timeline.checkpoint_times())
    mark_on_slider(kept / timeline.length, IM_COL32(160, 170, 190, 255));
  if (timeline.is_catching_up()) mark_on_slider(bench.simulation().time() / timeline.length, kAccent);
}

void show_row(std::string_view name, const std::string& value) {
  ImGui::TableNextColumn();
  ImGui::TextDisabled("%.*s", static_cast<int>(name.size()), name.data());
  ImGui::TableNextColumn();
  ImGui::TextUnformatted(value.c_str());
}

std::string in_units(size_t bytes) {
  return bytes < 1000000 ? fmt::format("{} kB", bytes / 1000)
                         : fmt::format("{:.1f} MB", static_cast<double>(bytes) / 1e6);
}

void show_counts(const Scene& scene, const Census& census) {
  constexpr size_t kMostEmitters = 12;
  show_row("alive", fmt::format("{}", fmt::group_digits(census.total.alive)));
  for (size_t index = 0; index < std::min(census.emitters.size(), kMostEmitters); ++index) {
    show_row(fmt::format("  {:.24}", scene.emitters[index].name),
             fmt::format("{}", fmt::group_digits(census.emitters[index].alive)));
  }
  if (census.total.dropped > 0) show_row("dropped", std::to_string(*census.total.dropped));
}

/// Shows each stage's total time, since a stage runs many times in a seek.
void show_stages(const std::vector<StageTime>& stages) {
  std::vector<StageTime> totals;
  for (const StageTime& stage : stages) {
    const auto total = std::ranges::find(totals, stage.name, &StageTime::name);
    (total != totals.end() ? *total : totals.emplace_back(StageTime{stage.name, 0})).milliseconds += stage.milliseconds;
  }
  for (const auto& [name, milliseconds] : totals)
    show_row(fmt::format("  {}", name), fmt::format("{:.2f} ms", milliseconds));
}

}  // namespace

float show_timeline(Workbench& bench) {
  Timeline& timeline = bench.timeline;
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  const float height = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y;
  ImGui::SetNextWindowPos({0, display.y - height});
  ImGui::SetNextWindowSize({display.x, height});
  ImGui::Begin("Timeline", nullptr, kFixed);
  if (ImGui::Button(timeline.playing ? "Pause###play" : "Play###play", {ems(3.6F), 0}))
    timeline.playing = !timeline.playing;
  for (const int steps : {-1, 1}) {
    ImGui::SameLine();
    ImGui::PushButtonRepeat(true);
    if (ImGui::ArrowButton(steps < 0 ? "back" : "on", steps < 0 ? ImGuiDir_Left : ImGuiDir_Right)) {
      timeline.step(steps, bench.draft().scene());
    }
    ImGui::PopButtonRepeat();
    tooltip(steps < 0 ? "One step back" : "One step on");
  }
  ImGui::SameLine();
  show_scrubber(bench, ImGui::GetContentRegionAvail().x - ems(14));

  const double shortest = 0.01;
  ImGui::SameLine();
  ImGui::SetNextItemWidth(ems(4.5F));
  ImGui::DragScalar("##length", ImGuiDataType_Double, &timeline.length, static_cast<float>(timeline.length / 100),
                    &shortest, &kSceneTime.high, "of %.4g s", ImGuiSliderFlags_AlwaysClamp);
  tooltip("The length of the timeline");
  ImGui::SameLine();
  ImGui::Checkbox("loop", &timeline.loops);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-1);
  ImGui::SliderScalar("##speed", ImGuiDataType_Double, &timeline.speed, &kSlowest, &kFastest, "%.2f×",
                      ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  tooltip("Speed");
  ImGui::End();
  return height;
}

void show_statistics(Workbench& bench, double frames_per_second) {
  const Statistics& statistics = bench.statistics();
  const bool on_gpu = bench.simulation().options().device == DeviceKind::cuda;
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowBgAlpha(0.4F);
  ImGui::Begin("Statistics", nullptr, kFixed | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoInputs);
  ImGui::TextUnformatted(bench.simulation().device_name().c_str());
  if (ImGui::BeginTable("Figures", 2, ImGuiTableFlags_SizingFixedFit)) {
    show_counts(bench.draft().scene(), statistics.census);
    show_row("state", in_units(statistics.footprint.state_bytes));
    show_row("drawing", in_units(statistics.footprint.drawing_bytes));
    if (bench.simulation().has_history()) show_row("checkpoints", in_units(bench.timeline.checkpoint_bytes()));
    show_row("to OpenGL", bench.renderer().is_shared() ? "by interop"
                          : on_gpu                     ? "by copy, with no interop"
                                                       : "by copy");
    show_row("sprites", bench.renderer().sprite_path() == SpritePath::gl ? "gl" : "compute");
    show_row("rate", bench.timeline.playing ? fmt::format("{:.0f} fps", frames_per_second) : "paused");
    show_row("picture", fmt::format("{:.2f} ms", statistics.milliseconds));
    show_stages(statistics.stages);
    ImGui::EndTable();
  }
  ImGui::TextDisabled("H lists the keys");
  ImGui::End();
}

float show_banner(const char* id, const std::string& text, ImU32 color, ImVec2 corner, float width) {
  if (text.empty()) return 0;
  const ImVec2 padding = ImGui::GetStyle().WindowPadding;
  const float height = ImGui::CalcTextSize(text.c_str(), nullptr, false, width - 2 * padding.x).y + 2 * padding.y;
  ImGui::SetNextWindowPos({corner.x, corner.y - height});
  ImGui::SetNextWindowSize({width, height});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, color);
  ImGui::Begin(id, nullptr, kFixed | ImGuiWindowFlags_NoInputs);
  ImGui::TextWrapped("%s", text.c_str());
  ImGui::End();
  ImGui::PopStyleColor();
  return height;
}

}  // namespace spindrift::viewer
