extern "C" {
#include "registration.h"
}

#include "mlir/CAPI/IR.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace {

class PassInC : public OperationPass<ModuleOp> {
public:
  explicit PassInC(pass_entry described)
      : OperationPass(TypeID::getFromOpaquePointer(described.self)), entry(described) {}

  StringRef getName() const override { return entry.name; }
  StringRef getArgument() const override { return entry.name; }
  StringRef getDescription() const override { return entry.summary; }
  std::unique_ptr<Pass> clonePass() const override { return std::make_unique<PassInC>(*this); }

  LogicalResult initializeOptions(StringRef text, function_ref<LogicalResult(const Twine &)> fail) override {
    option = !text.trim().empty();
    if (!option || (entry.option && text.trim() == entry.option)) return success();
    return fail(Twine(entry.name) + " has no option '" + text + "'");
  }

  void runOnOperation() override {
    if (!entry.run(entry.self, wrap(getOperation().getOperation()), option)) signalPassFailure();
  }

private:
  pass_entry entry;
  bool option = false;
};

} // namespace

void register_pass_entry(pass_entry entry) {
  registerPass([entry] { return std::make_unique<PassInC>(entry); });
}

void register_mlir_passes(void) { registerAllPasses(); }
