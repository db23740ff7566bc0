#include "host/rendering/fused_dots.h"

namespace spindrift {

using kernels::Sums;

FusedDots::FusedDots(const RenderContext& context, const Materials& looks)
    : context_(context),
      looks_(looks),
      ledger_(context.device.allocate<uint64_t>(Sums::kLedgerEntries)),
      result_(context.device.allocate<kernels::AuditDots::Result>(1)) {}

void FusedDots::begin(const kernels::Camera& camera, const Sums& sums, int64_t slots, Meshes meshes) {
  camera_ = camera;
  sums_ = sums;
  meshes_ = meshes;
  // The audit reads every pixel, so it pays only for more dots than that.
  skips_checks_ = !has_overflowed_ && slots > int64_t{camera.size.x} * camera.size.y;
}

bool FusedDots::take(const FusedPass& pass) {
  const kernels::SpriteSetup& setup = looks_.setups[pass.emitter];
  if (sums_.words == nullptr || setup.mean.w < 0 || setup.align != kernels::SpriteSetup::Align::camera) return false;
  if (meshes_ == Meshes::none) {
    launch(pass, nullptr);
    return true;
  }
  if (meshes_ == Meshes::drawn_later || !pass.may_wait) return false;
  held_.push_back(pass);
  return true;
}

void FusedDots::launch(const FusedPass& pass, const kernels::Float4* mesh_distances) {
  if (skips_checks_ && sums_.ledger == nullptr) {
    sums_.ledger = ledger_.get();
    context_.device.fill(sums_.ledger, 0, Sums::kLedgerEntries * sizeof(uint64_t));
  }
  context_.device.for_each_chunk(pass.chunks, pass.with(kernels::AddDots{pass.kernel.output.batches, camera_, sums_,
                                                                         looks_.setups[pass.emitter], mesh_distances}));
}

void FusedDots::release(const kernels::Float4* mesh_distances) {
  if (held_.empty()) return;
  context_.stages.run("step", [&] {
    for (const FusedPass& pass : held_) launch(pass, mesh_distances);
  });
  held_.clear();
}

void FusedDots::release_undrawn() {
  for (const FusedPass& pass : held_) context_.device.for_each_chunk(pass.chunks, pass.with(kernels::WriteNothing{}));
  held_.clear();
}

std::optional<kernels::AuditDots::Result> FusedDots::audit(kernels::Batches records, int64_t batches) {
  if (sums_.ledger == nullptr) return std::nullopt;
  const kernels::AuditDots kernel{sums_, int64_t{camera_.size.x} * camera_.size.y, records, batches};
  sums_.ledger = nullptr;
  context_.stages.run("audit", [&] { context_.device.reduce(kernel.items(), kernel, result_.get()); });
  kernels::AuditDots::Result result;
  context_.device.download(&result, result_.get(), sizeof(result));
  has_overflowed_ = result.missing_light != 0;
  return result;
}

}  // namespace spindrift
