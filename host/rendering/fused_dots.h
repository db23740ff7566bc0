#pragma once

#include <optional>

#include "host/rendering/context.h"
#include "host/rendering/materials.h"
#include "host/steppers/fused_pass.h"
#include "kernels/rendering/dots.h"

namespace spindrift {

/// Has the passes that step emitters add their dots to the picture themselves, with no draw records between.
class FusedDots {
 public:
  enum class Meshes : uint8_t { none, drawn_before_finish, drawn_later };

  FusedDots(const RenderContext& context, const Materials& looks);

  /// Before the passes of a picture. `slots` is how many sprites the scene has room for.
  void begin(const kernels::Camera& camera, const kernels::Sums& sums, int64_t slots, Meshes meshes);
  /// Returns false if the pass must write records instead. One whose dots meshes may hide is held until `release`.
  bool take(const FusedPass& pass);
  /// Launches the passes that are held. `mesh_distances` is as in Shader.
  void release(const kernels::Float4* mesh_distances);
  /// Launches them with no output, for a picture that is given up.
  void release_undrawn();

  /// If dots were added unchecked, waits to learn whether a sum overflowed. Dots are checked from then on if one did.
  std::optional<kernels::AuditDots::Result> audit(kernels::Batches records, int64_t batches);

 private:
  void launch(const FusedPass& pass, const kernels::Float4* mesh_distances);

  const RenderContext& context_;
  const Materials& looks_;
  kernels::Buffer<uint64_t> ledger_;
  kernels::Buffer<kernels::AuditDots::Result> result_;
  kernels::Camera camera_{};
  kernels::Sums sums_;
  Meshes meshes_ = Meshes::none;
  bool skips_checks_ = false;
  bool has_overflowed_ = false;
  std::vector<FusedPass> held_;
};

}  // namespace spindrift
