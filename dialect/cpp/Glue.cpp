extern "C" {
#include "glue.h"
}

#include "Dialect.h"
#include "mlir/CAPI/IR.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"

using namespace mlir;
using namespace dg;

void glue_register_dialects(MlirDialectRegistry registry) {
  unwrap(registry)->insert<DgDialect>();
  unwrap(registry)->addExtension(+[](MLIRContext *context, DgDialect *) {
    for (const char *name : {"arith", "math", "scf", "vector", "omp", "llvm", "gpu", "nvvm"})
      context->getOrLoadDialect(name);
  });
  registerAllDialects(*unwrap(registry));
  registerAllExtensions(*unwrap(registry));
  registerAllToLLVMIRTranslations(*unwrap(registry));
}

void glue_emit_warning(MlirLocation location, const char *message) { emitWarning(unwrap(location), message); }

// Unlike `get`, this verifies in a release build too.
template <typename Made, typename... Parts> static Made checked(MLIRContext *context, Parts... parts) {
  const Made made = Made::getChecked([=] { return emitError(UnknownLoc::get(context)); }, context, parts...);
  assert(made);
  return made;
}

template <typename Made, typename Any> static Made expect(Any any) {
  assert(isa<Made>(any));
  return cast<Made>(any);
}

MlirType glue_make_field(MlirContext context, glue_field parts) {
  return wrap(checked<FieldType>(unwrap(context), cast_or_null<StringAttr>(unwrap(parts.space)), parts.faces,
                                 parts.components));
}

glue_field glue_open_field(MlirType type) {
  auto field = expect<FieldType>(unwrap(type));
  return {wrap(Attribute(field.getSpace())), field.getFaces(), field.getComponents()};
}

MlirAttribute glue_make_kron(glue_kron parts) {
  auto shape = expect<StringAttr>(unwrap(parts.shape));
  return wrap(
      checked<KronAttr>(shape.getContext(), shape, parts.row, parts.column, expect<ArrayAttr>(unwrap(parts.factors))));
}

glue_kron glue_open_kron(MlirAttribute attribute) {
  auto kron = expect<KronAttr>(unwrap(attribute));
  return {wrap(Attribute(kron.getShape())), kron.getRow(), kron.getColumn(), wrap(Attribute(kron.getFactors()))};
}

MlirAttribute glue_make_storage(glue_storage parts) {
  auto kind = expect<StringAttr>(unwrap(parts.kind));
  return wrap(checked<StorageAttr>(kind.getContext(), kind, parts.index));
}

glue_storage glue_open_storage(MlirAttribute attribute) {
  auto storage = expect<StorageAttr>(unwrap(attribute));
  return {wrap(Attribute(storage.getKind())), storage.getIndex()};
}
