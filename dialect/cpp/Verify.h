// What the verifiers of declarations and of ops share.
#pragma once

#include "Dialect.h"

#include "glue.h"
#include "mlir/CAPI/IR.h"
#include "llvm/ADT/StringSwitch.h"

namespace dg {

using namespace mlir;

inline int dimOfShape(StringRef shape) {
  return llvm::StringSwitch<int>(shape)
      .Case("point", 0)
      .Case("line", 1)
      .Cases({"tri", "quad"}, 2)
      .Cases({"tet", "hex", "prism", "pyramid"}, 3)
      .Default(-1);
}

inline Operation *lookUp(Operation *user, StringRef name) {
  auto module = user->getParentOfType<ModuleOp>();
  return module ? module.lookupSymbol(name) : nullptr;
}

// A field's type with its symbols resolved. All three are null for a uniform value.
struct Site {
  FieldType type;
  Operation *space = nullptr, *nodal = nullptr, *domain = nullptr;
  bool hasBasis = false; // a modal one

  Site(Operation *user, Value field) : Site(user, cast<FieldType>(field.getType())) {}
  Site(Operation *user, FieldType type) : type(type) {
    if (!type.getSpace()) return;
    domain = space = lookUp(user, type.getSpace());
    if (auto quadrature = dyn_cast_or_null<QuadratureOp>(domain)) domain = lookUp(user, quadrature.getBasis());
    if (auto nodes = dyn_cast_or_null<NodalOp>(domain)) nodal = nodes, domain = lookUp(user, nodes.getMesh());
    if (auto points = dyn_cast_or_null<PointsOp>(domain)) domain = lookUp(user, points.getDomain());
    if (auto modes = dyn_cast_or_null<ModalOp>(domain)) hasBasis = true, domain = lookUp(user, modes.getDomain());
  }

  bool isUniform() const { return !type.getSpace(); }
  bool isValid() const { return isUniform() || (isa_and_nonnull<MeshOp, SetOp>(domain) && (nodal || !onFaces())); }
  bool isPerItem() const { return space && space == domain; }
  bool onFaces() const { return type.getFaces(); }
  bool atPoints() const { return nodal && !onFaces(); }
  bool atNodes() const { return atPoints() && space == nodal; }
  bool isSame(const Site &other) const { return space == other.space && onFaces() == other.onFaces(); }
  bool canBePlain() const {
    auto mesh = dyn_cast_or_null<MeshOp>(domain);
    return !isUniform() && !onFaces() && (!mesh || mesh.getShapes().size() == 1);
  }
  int64_t components() const { return type.getComponents(); }
  int dim() const {
    auto mesh = dyn_cast_or_null<MeshOp>(domain);
    return mesh ? dimOfShape(cast<StringAttr>(mesh.getShapes()[0])) : 0;
  }
};

inline bool isView(Value value) {
  return isa_and_nonnull<GeometryOp, NeighborOp, MirrorOp, RowsOp, CoordsOp, SpreadOp>(value.getDefiningOp());
}

inline LogicalResult require(Operation *op, bool holds, const Twine &expected) {
  if (holds) return success();
  return op->emitOpError("expects ") << expected << ", but has type (" << op->getOperandTypes() << ") -> ("
                                     << op->getResultTypes() << ")";
}

inline LogicalResult verifySites(Operation *op, ValueRange fields) {
  for (Value field : fields)
    if (!isa<FieldType>(field.getType()) || !Site(op, field).isValid())
      return op->emitOpError("expects fields on declared spaces, but has ") << field.getType();
  return success();
}

inline LogicalResult verifyYield(Operation *op, Block &block, TypeRange expected) {
  auto yield = block.empty() ? YieldOp() : dyn_cast<YieldOp>(block.back());
  if (!yield || !llvm::equal(yield.getOperandTypes(), expected))
    return op->emitOpError("must end by yielding (") << expected << ")";
  if (llvm::any_of(yield.getOperands(), isView)) return op->emitOpError("yields a view, which is never stored");
  return success();
}

} // namespace dg
