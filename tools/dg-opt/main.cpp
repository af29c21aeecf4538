// dg-opt: runs any of dgc's passes, or MLIR's, on IR in text form.
#include "mlir/CAPI/IR.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

extern "C" {
MlirDialectRegistry ir_create_registry(void);
void register_passes(void);
}

int main(int argc, char **argv) {
  const std::unique_ptr<mlir::DialectRegistry> registry(unwrap(ir_create_registry()));
  register_passes();
  // The passes keep state that is not shared safely between threads.
  std::vector<char *> arguments(argv, argv + argc);
  std::string oneThread = "--mlir-disable-threading";
  arguments.push_back(oneThread.data());
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(static_cast<int>(arguments.size()), arguments.data(), "dgc's passes\n", *registry));
}
