// The dialect's invariants.
#include "Dialect.h"

#include "glue.h"
#include "mlir/CAPI/IR.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace dg;

using ErrorFn = function_ref<InFlightDiagnostic()>;

static int dimOfShape(StringRef shape) {
  return llvm::StringSwitch<int>(shape)
      .Case("point", 0)
      .Case("line", 1)
      .Cases({"tri", "quad"}, 2)
      .Cases({"tet", "hex", "prism", "pyramid"}, 3)
      .Default(-1);
}

static Operation *lookUp(Operation *user, StringRef name) {
  auto module = user->getParentOfType<ModuleOp>();
  return module ? module.lookupSymbol(name) : nullptr;
}

namespace {

// A field's type with its symbols resolved. All three are null for a uniform value.
struct Site {
  FieldType type;
  Operation *space = nullptr, *nodal = nullptr, *domain = nullptr;
  bool hasBasis = false; // a modal one

  Site(Operation *user, Value field) : Site(user, cast<FieldType>(field.getType())) {}
  Site(Operation *user, FieldType type) : type(type) {
    if (!type.getSpace()) return;
    domain = space = lookUp(user, type.getSpace());
    if (auto quadrature = dyn_cast_or_null<QuadratureOp>(domain)) domain = lookUp(user, quadrature.getNodal());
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

} // namespace

static bool isView(Value value) {
  return isa_and_nonnull<GeometryOp, NeighborOp, MirrorOp, RowsOp, CoordsOp, SpreadOp>(value.getDefiningOp());
}

static bool isOnlyForMaps(Value value) { return isView(value) && !value.getDefiningOp<SpreadOp>(); }

static LogicalResult require(Operation *op, bool holds, const Twine &expected) {
  if (holds) return success();
  return op->emitOpError("expects ") << expected << ", but has type (" << op->getOperandTypes() << ") -> ("
                                     << op->getResultTypes() << ")";
}

static LogicalResult verifySites(Operation *op, ValueRange fields) {
  for (Value field : fields)
    if (!isa<FieldType>(field.getType()) || !Site(op, field).isValid())
      return op->emitOpError("expects fields on declared spaces, but has ") << field.getType();
  return success();
}

template <typename Item> static bool hasOnePerResult(Operation *op, StringRef name) {
  if (!op->hasAttr(name)) return true;
  auto items = op->getAttrOfType<ArrayAttr>(name);
  return items && items.size() == op->getNumResults() && llvm::all_of(items, llvm::IsaPred<Item>);
}

static LogicalResult verifyMarks(Operation *op) {
  auto placement = op->getAttrOfType<StringAttr>("placement");
  if (op->hasAttr("placement") &&
      !(placement && llvm::is_contained({"stored", "recomputed", "shared", "in_memory"}, placement.getValue())))
    return op->emitOpError("has an unknown placement");
  for (const char *name : {"planes", "phase"}) {
    auto count = op->getAttrOfType<IntegerAttr>(name);
    if (op->hasAttr(name) && (!count || count.getValue().isNegative()))
      return op->emitOpError("expects '") << name << "' to be a count";
  }
  return success();
}

static LogicalResult verifyFieldOp(Operation *op) {
  if (failed(verifySites(op, op->getOperands())) || failed(verifySites(op, op->getResults())) ||
      failed(verifyMarks(op)))
    return failure();
  if (!isa<MapOp>(op) && llvm::any_of(op->getOperands(), isOnlyForMaps))
    return op->emitOpError("reads a view, which only dg.map may do");
  return require(op, hasOnePerResult<StringAttr>(op, "names") && hasOnePerResult<StorageAttr>(op, "storage"),
                 "one name and one storage per result");
}

// For ops with a leading input and one result: `holds` is asked once both are known to be sound.
static LogicalResult verifyOperator(Operation *op, const Twine &expected, function_ref<bool(Site, Site)> holds) {
  if (failed(verifyFieldOp(op))) return failure();
  return require(op, holds(Site(op, op->getOperand(0)), Site(op, op->getResult(0))), expected);
}

static LogicalResult verifyYield(Operation *op, Block &block, TypeRange expected) {
  auto yield = block.empty() ? YieldOp() : dyn_cast<YieldOp>(block.back());
  if (!yield || !llvm::equal(yield.getOperandTypes(), expected))
    return op->emitOpError("must end by yielding (") << expected << ")";
  if (llvm::any_of(yield.getOperands(), isView)) return op->emitOpError("yields a view, which is never stored");
  return success();
}

// Types and attributes ------------------------------------------------------------------------------------------------

LogicalResult FieldType::verify(ErrorFn emitError, StringAttr space, bool faces, int64_t components) {
  if (components < 1) return emitError() << "a field has at least one component, not " << components;
  if (faces && !space) return emitError() << "a uniform value has no faces";
  return success();
}

LogicalResult KronAttr::verify(ErrorFn emitError, StringAttr shape, int64_t row, int64_t column, ArrayAttr factors) {
  auto isFactor = [](Attribute factor) {
    if (auto identity = dyn_cast<IntegerAttr>(factor)) return identity.getValue().isStrictlyPositive();
    auto dense = dyn_cast<DenseFPElementsAttr>(factor);
    return dense && dense.getElementType().isF64() && dense.getType().getRank() == 2 && !dense.empty();
  };
  if (dimOfShape(shape) < 0) return emitError() << "unknown shape " << shape;
  if (row < 0 || column < 0) return emitError() << "a block cannot start at a negative row or column";
  if (factors.empty() || factors.size() > 6 || !llvm::all_of(factors, isFactor))
    return emitError() << "expects one to six factors, each a positive integer or a dense f64 matrix";
  return success();
}

LogicalResult StorageAttr::verify(ErrorFn emitError, StringAttr kind, int64_t index) {
  if (index < 0 || !llvm::is_contained({"param", "scratch", "pool", "memory", "uniform", "register"}, kind.getValue()))
    return emitError() << "expects param, scratch, pool, memory, uniform or register, and an index from zero";
  return success();
}

// Declarations --------------------------------------------------------------------------------------------------------

LogicalResult MeshOp::verify() {
  auto dims = llvm::map_to_vector(getShapes().getAsValueRange<StringAttr>(), dimOfShape);
  if (dims.empty() || dims[0] < 1 || !llvm::all_equal(dims))
    return emitOpError("expects known shapes of one dimension, but has ") << getShapes();
  return success();
}

LogicalResult SetOp::verify() {
  if (!getFactors()) return success();
  SmallPtrSet<Operation *, 4> sets;
  for (auto name : getFactorsAttr().getAsRange<FlatSymbolRefAttr>()) {
    auto set = dyn_cast_or_null<SetOp>(lookUp(*this, name.getValue()));
    if (!set || set.getFactors() || !set->isBeforeInBlock(*this) || !sets.insert(set).second)
      return emitOpError("expects distinct, earlier sets that are no products, but has ") << name;
  }
  return sets.size() > 1 ? success() : emitOpError("expects two factors or more");
}

LogicalResult ModalOp::verify() {
  if (isa_and_nonnull<SetOp>(lookUp(*this, getDomain()))) return success();
  return emitOpError("expects a set, not ") << getDomainAttr();
}

LogicalResult NodalOp::verify() {
  if (!isa_and_nonnull<MeshOp>(lookUp(*this, getMesh()))) return emitOpError("expects a mesh, not ") << getMeshAttr();
  if (getFamily() == "lobatto" && getOrder() == 0) return emitOpError("needs order 1 or more for Lobatto points");
  for (auto [nodes, dim] : {std::pair{getTriAttr(), 2}, {getTetAttr(), 3}})
    if (nodes && (nodes.getType().getRank() != 2 || nodes.getType().getDimSize(1) != dim))
      return emitOpError("expects a row of ") << dim << " coordinates per node, but has " << nodes.getType();
  return success();
}

LogicalResult QuadratureOp::verify() {
  if (isa_and_nonnull<NodalOp, ModalOp>(lookUp(*this, getNodal()))) return success();
  return emitOpError("expects a nodal space or a modal one, not ") << getNodalAttr();
}

LogicalResult PointsOp::verify() {
  if (isa_and_nonnull<MeshOp, SetOp>(lookUp(*this, getDomain()))) return success();
  return emitOpError("expects a mesh or a set, not ") << getDomainAttr();
}

LogicalResult KernelOp::verifyRegions() {
  Block &body = getCode().front();
  if (getModes().size() != body.getNumArguments() || getNames().size() != body.getNumArguments())
    return emitOpError("expects a mode and a name for each parameter");
  if (failed(verifySites(*this, body.getArguments()))) return failure();
  for (Operation &op : body)
    if (op.getDialect() != (*this)->getDialect()) return op.emitOpError("cannot stand in a kernel");
  SmallVector<Type> written;
  for (auto [mode, argument] : llvm::zip(getModes().getAsValueRange<StringAttr>(), body.getArguments())) {
    const Site site(*this, argument);
    if (mode == "out" && !argument.use_empty()) return emitOpError("reads an `out` parameter");
    if (mode == "out" || mode == "inout")
      written.push_back(site.type);
    else if (mode != "in" && !(mode == "value" && site.isUniform() && site.components() == 1))
      return emitOpError("cannot pass ") << site.type << " as '" << mode << "'";
  }
  for (Attribute name : getPlain().value_or(ArrayAttr::get(getContext(), {}))) {
    const size_t index = llvm::find(getNames(), name) - getNames().begin();
    if (index == getNames().size() || !Site(*this, body.getArgument(index)).canBePlain())
      return emitOpError("expects a plain parameter to be a field on one shape and not on faces, unlike ") << name;
  }
  return verifyYield(*this, body, written);
}

LogicalResult HintOp::verify() {
  if (!isa_and_nonnull<KernelOp>(lookUp(*this, getKernel())))
    return emitOpError("expects a kernel, not ") << getKernelAttr();
  const bool namesValue = !llvm::is_contained({"block", "gradient_fusion", "threads_per_element"}, getTopic());
  if (namesValue != getSubject().has_value() || namesValue == getNumber().has_value())
    return emitOpError("expects ") << (namesValue ? "a subject" : "a number") << " after " << getTopic();
  return success();
}

// Maps and views ------------------------------------------------------------------------------------------------------

static SmallVector<Type> scalarsOf(MLIRContext *context, TypeRange fields) {
  SmallVector<Type> scalars;
  for (Type field : fields) scalars.append(cast<FieldType>(field).getComponents(), Float64Type::get(context));
  return scalars;
}

static LogicalResult verifyMapBody(MapOp map, Block &body) {
  if (!llvm::equal(body.getArgumentTypes(), scalarsOf(map.getContext(), map.getOperandTypes())))
    return map.emitOpError("expects an f64 argument for each component of its inputs");
  for (Operation &op : body)
    if (!isa<YieldOp>(op) && !is_term_op(wrap(&op))) return op.emitOpError("is not pointwise f64 arithmetic");
  return verifyYield(map, body, scalarsOf(map.getContext(), map.getResultTypes()));
}

LogicalResult MapOp::verify() {
  if (failed(verifyFieldOp(*this)) || failed(require(*this, getNumResults() > 0, "a result"))) return failure();
  const Site site(*this, getResult(0));
  auto isHere = [&](Value field) { return Site(*this, field).isSame(site); };
  auto reachesHere = [&](Value field) {
    const Site from(*this, field);
    return from.isSame(site) || from.isUniform() || (from.isPerItem() && from.domain == site.domain);
  };
  if (failed(require(*this, llvm::all_of(getOutputs(), isHere), "results on one space")) ||
      failed(require(*this, llvm::all_of(getInputs(), reachesHere), "inputs on its own space, per item or uniform")) ||
      failed(
          require(*this, site.onFaces() || (!getOwned() && getInterior().empty()), "faces for `owned` and `interior`")))
    return failure();
  if (!getInterior().empty() && failed(verifyMapBody(*this, getInterior().front()))) return failure();
  return verifyMapBody(*this, getBody().front());
}

LogicalResult GeometryOp::verify() {
  if (failed(verifyFieldOp(*this))) return failure();
  const Site site(*this, getResult());
  const int64_t dim = site.dim(), components = site.components();
  if (getKind() == "coords") return require(*this, components == dim, "a component per dimension of a mesh");
  if (getKind() != "metric") return require(*this, site.onFaces() && components == 1, "a scalar on faces");
  return require(*this, site.nodal && components == (site.onFaces() ? dim : dim * dim) + 1,
                 "dim * dim + 1 components at points, or dim + 1 on faces");
}

static LogicalResult verifyFaceOp(Operation *op) {
  return verifyOperator(op, "a field on faces", [](Site in, Site) { return in.onFaces(); });
}

LogicalResult NeighborOp::verify() { return verifyFaceOp(*this); }
LogicalResult MirrorOp::verify() { return verifyFaceOp(*this); }
LogicalResult ConservativeOp::verify() { return verifyFaceOp(*this); }

// Element operators ---------------------------------------------------------------------------------------------------

static bool isOnFacesOf(Operation *op, Value common, Site volume) {
  if (!common) return true;
  const Site site(op, common);
  return site.onFaces() && site.space == volume.space && site.components() == volume.components();
}

LogicalResult GradOp::verify() {
  return verifyOperator(*this, "a nodal field, its like on faces, and dim times its components",
                        [&](Site in, Site out) {
                          return in.atNodes() && out.isSame(in) && out.components() == in.components() * in.dim() &&
                                 isOnFacesOf(*this, getCommon(), in);
                        });
}

LogicalResult DivOp::verify() {
  return verifyOperator(*this, "a nodal flux with dim times the result's components", [&](Site in, Site out) {
    return in.atNodes() && out.isSame(in) && in.components() == out.components() * in.dim() &&
           isOnFacesOf(*this, getCommon(), out);
  });
}

LogicalResult WeakDivOp::verify() {
  return verifyOperator(*this, "a flux at points, and a result on their nodal space", [](Site in, Site out) {
    return in.atPoints() && out.atNodes() && out.space == in.nodal && in.components() == out.components() * in.dim();
  });
}

LogicalResult LiftOp::verify() {
  return verifyOperator(*this, "a field on faces, and a result on their nodal space", [](Site in, Site out) {
    return in.onFaces() && out.atNodes() && out.space == in.nodal && in.components() == out.components();
  });
}

static bool isAlike(Site in, Site out) { return in.domain == out.domain && in.components() == out.components(); }

LogicalResult TraceOp::verify() {
  return verifyOperator(*this, "a nodal field, and its like on faces",
                        [](Site in, Site out) { return in.atNodes() && out.onFaces() && isAlike(in, out); });
}

static LogicalResult verifyProductOp(Operation *op, const Twine &expected) {
  if (failed(verifyFieldOp(op))) return failure();
  return require(op, fits_product_or_basis(wrap(op)), expected);
}

LogicalResult CoordsOp::verify() {
  return verifyProductOp(*this, "a component per axis of a modal space's quadrature");
}
LogicalResult SpreadOp::verify() { return verifyProductOp(*this, "a field on a factor, and its like on the product"); }

static LogicalResult verifyWeakOp(Operation *op) {
  return verifyProductOp(op, "modal fields, the second with axes of the first, and a result like the first");
}

LogicalResult WeakProductOp::verify() { return verifyWeakOp(*this); }
LogicalResult WeakQuotientOp::verify() { return verifyWeakOp(*this); }

LogicalResult InterpOp::verify() {
  if (Site(*this, getResult()).hasBasis) return verifyProductOp(*this, "a field with axes of the result's quadrature");
  return verifyOperator(*this, "a nodal field, and its like at points",
                        [](Site in, Site out) { return in.atNodes() && out.atPoints() && isAlike(in, out); });
}

LogicalResult ProjectOp::verify() {
  if (Site(*this, getResult()).hasBasis) return verifyProductOp(*this, "a field with axes of the result's modal space");
  return verifyOperator(*this, "a field at points, and its like on a nodal space",
                        [](Site in, Site out) { return in.atPoints() && out.atNodes() && isAlike(in, out); });
}

static LogicalResult verifyReduction(Operation *op) {
  return verifyOperator(op, "a field, and its like per item or uniform, or on a factor", [=](Site in, Site out) {
    if (isa<IntegralOp>(op) ? in.hasBasis : !out.isUniform() && in.domain != out.domain)
      return fits_product_or_basis(wrap(op));
    return !in.isUniform() && in.components() == out.components() && (out.isUniform() || out.space == in.domain);
  });
}

LogicalResult IntegralOp::verify() { return verifyReduction(*this); }
LogicalResult ReduceOp::verify() { return verifyReduction(*this); }

// Matrices and chains -------------------------------------------------------------------------------------------------

static LogicalResult verifyMatrixSum(Operation *op, ArrayAttr matrices) {
  if (failed(verifyFieldOp(op))) return failure();
  const Site out(op, op->getResult(0));
  auto fits = [&](Value input) { return !out.isUniform() && isAlike(Site(op, input), out); };
  if (failed(require(op, !matrices.empty() && matrices.size() == op->getNumOperands(), "a matrix for each input")) ||
      failed(require(op, llvm::all_of(op->getOperands(), fits), "inputs with the result's domain and components")))
    return failure();
  for (auto name : matrices.getAsRange<FlatSymbolRefAttr>())
    if (!isa_and_nonnull<MatrixOp>(lookUp(op, name.getValue())))
      return op->emitOpError("expects a matrix, not ") << name;
  return require(op, matrices_fit(wrap(op)), "matrices that fit the points of its inputs and result");
}

LogicalResult ApplyOp::verify() { return verifyMatrixSum(*this, getMatrices()); }
LogicalResult RowsOp::verify() { return verifyMatrixSum(*this, getMatrices()); }

LogicalResult OperatorOp::verify() {
  if (failed(verifyMatrixSum(*this, getMatrices()))) return failure();
  return require(*this, is_one_whole_block(wrap(getOperation())), "one shape, and a matrix that is one whole block");
}

static LogicalResult verifySparseMatrixOp(Operation *op) {
  if (failed(verifyFieldOp(op))) return failure();
  const Site out(op, op->getResult(0));
  auto fits = [&](Value operand) {
    const Site in(op, operand);
    return !out.isUniform() && in.domain == out.domain && (in.components() == 1 || in.components() == out.components());
  };
  if (failed(require(op, llvm::all_of(op->getOperands(), fits), "operands with the result's domain and components")))
    return failure();
  return require(op, sparse_matrix_fits(wrap(op)), "compressed rows that fit the points of its operands and result");
}

LogicalResult SparseOp::verify() { return verifySparseMatrixOp(*this); }

LogicalResult RecurrenceOp::verifyRegions() {
  if (failed(verifyFieldOp(*this))) return failure();
  const char *fault = fault_in_recurrence(wrap(getOperation()));
  return fault ? emitOpError("expects ") << fault : success();
}

LogicalResult SolveOp::verify() {
  if (failed(verifySparseMatrixOp(*this))) return failure();
  return require(*this, getHolder() && Site(*this, getInput()).isSame(Site(*this, getResult())),
                 "a holder of entries, and a result on its input's space");
}

// What a chain collapses is complete only after it, and its blocks are grouped for one factor.
static LogicalResult verifyFactors(Block &body, Operation *domain) {
  Operation *factor = nullptr;
  for (auto reduce : body.getOps<ReduceOp>()) {
    Operation *onto = Site(reduce, reduce.getResult()).domain;
    if (!onto || onto == domain) continue;
    if (factor && factor != onto) return reduce.emitOpError("collapses onto a second factor in one chain");
    if (!llvm::all_of(reduce->getUsers(), llvm::IsaPred<YieldOp>))
      return reduce.emitOpError("is a collapse, so its own chain cannot use its result");
    factor = onto;
  }
  return success();
}

LogicalResult ChainOp::verifyRegions() {
  Block &body = getWork().front();
  if (failed(verifyYield(*this, body, getResultTypes()))) return failure();
  Operation *domain = getDomain() ? lookUp(*this, getDomainAttr().getValue()) : nullptr;
  if (getDomain() && !isa_and_nonnull<MeshOp, SetOp>(domain))
    return emitOpError("expects a mesh or a set, not ") << getDomainAttr();
  for (Operation &op : body.without_terminator()) {
    if (op.getDialect() != (*this)->getDialect()) return op.emitOpError("cannot stand in a chain");
    if (isa<CallOp>(op) && !domain) continue;
    if (isa<CallOp>(op)) return op.emitOpError("works on whole fields, so it cannot stand in a chain with a domain");
    const bool readsOwnField = isa<ReduceOp, IntegralOp>(op);
    if (Site(&op, readsOwnField ? op.getOperand(0) : op.getResult(0)).domain != domain)
      return op.emitOpError("is not on its chain's domain");
    if (isa<NeighborOp, MirrorOp>(op) && op.getOperand(0).getParentBlock() == &body)
      return op.emitOpError("reads across faces what its own chain computes");
    auto isInside = [&](Operation *user) { return user->getBlock() == &body && !isa<YieldOp>(user); };
    if (readsOwnField && Site(&op, op.getResult(0)).isUniform() && llvm::any_of(op.getUsers(), isInside))
      return op.emitOpError("is global, so its own chain cannot use its result");
  }
  if (failed(verifyFactors(body, domain))) return failure();
  if (auto set = dyn_cast_or_null<SetOp>(domain); set && set.getFactors() && getLagged())
    return emitOpError("is lagged, which no chain over a product can be");
  auto previous = dyn_cast_or_null<ChainOp>((*this)->getPrevNode());
  if (getLagged() && !(previous && previous.getDomain() == getDomain() && previous.getBlock() == getBlock()))
    return emitOpError("is lagged, but does not follow a chain with the same domain and block");
  return success();
}

// The caller's arrays and functions -----------------------------------------------------------------------------------

static LogicalResult verifyConversion(Operation *op) {
  return verifyOperator(op, "a field on one shape and not on faces", [](Site in, Site) { return in.canBePlain(); });
}

LogicalResult FromPlainOp::verify() { return verifyConversion(*this); }
LogicalResult ToPlainOp::verify() { return verifyConversion(*this); }

LogicalResult ExternOp::verify() {
  if (getModes().size() != getTypes().size() || getNames().size() != getTypes().size())
    return emitOpError("expects a mode, a name and a type for each parameter");
  for (auto [mode, type] :
       llvm::zip(getModes().getAsValueRange<StringAttr>(), getTypes().getAsValueRange<TypeAttr>())) {
    const Site site(*this, cast<FieldType>(type));
    const bool isByAddress =
        (mode == "in" || mode == "out") && site.isValid() && (site.isUniform() || site.canBePlain());
    if (!isByAddress && !(mode == "value" && site.isUniform() && site.components() == 1))
      return emitOpError("cannot pass ") << type << " as '" << mode << "'";
  }
  if (!getGemm()) return success();
  const ArrayRef<int64_t> shape = getGemmAttr().getType().getShape();
  auto fits = [&](int index, StringRef mode, int64_t points) {
    const auto type = cast<FieldType>(cast<TypeAttr>(getTypes()[index]).getValue());
    return cast<StringAttr>(getModes()[index]) == mode && is_scalar_field_of(wrap(getOperation()), wrap(type), points);
  };
  return require(*this,
                 shape.size() == 2 && getTypes().size() == 2 && fits(0, "in", shape[1]) && fits(1, "out", shape[0]),
                 "a scalar field in with the matrix's columns, and one out with its rows");
}

LogicalResult CallOp::verify() {
  auto function = dyn_cast_or_null<ExternOp>(lookUp(*this, getCallee()));
  if (!function) return emitOpError("expects an extern, not ") << getCalleeAttr();
  if (failed(verifyFieldOp(*this))) return failure();
  SmallVector<Type> inputs, outputs;
  for (auto [mode, type] :
       llvm::zip(function.getModes().getAsValueRange<StringAttr>(), function.getTypes().getAsValueRange<TypeAttr>()))
    (mode == "out" ? outputs : inputs).push_back(type);
  outputs.push_back(FieldType::get(getContext(), {}, false, 1));
  if (getNumOperands() > inputs.size()) inputs.push_back(outputs.back());
  return require(*this, llvm::equal(getOperandTypes(), inputs) && llvm::equal(getResultTypes(), outputs),
                 "its function's inputs and outputs, and a uniform result for its success");
}
