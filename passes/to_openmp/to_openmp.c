// Lowers a module whose storage is assigned to the omp, scf, vector and llvm dialects, and adds its C interface.
#include "passes.h"
#include "to_openmp/kernel.h"

static bool is_ready(MlirOperation kernel) {
  if (!expect_chains(kernel, to_openmp_pass.name)) return false;
  const op_list chains = chains_of(kernel);
  EACH (chain, chains) {
    const op_list steps = steps_of(ir_body(*chain));
    EACH (op, steps) {
      const bool is_open = kind_of(*op) == OP_MAP || kind_of(*op) == OP_APPLY || kind_of(*op) == OP_REDUCE;
      if (is_open && storage_of(ir_result(*op, 0)).kind != STORAGE_NONE) continue;
      ir_error(*op, "--%s must run after --%s", to_openmp_pass.name,
               is_open ? assign_storage_pass.name : expand_operators_pass.name);
      return false;
    }
  }
  return true;
}

static void emit_create(emitter *e, const description *module) {
  type_list types = {0};
  EACH (domain, module->domains) PUSH(types, domain->shapes == 1U << DG_POINT ? integer_type() : pointer_type());
  PUSH(types, pointer_type());
  const value_list given = begin_function(e, format("%s_create", e->machine.prefix), types, ir_type("i32"), EXPORTED);
  const MlirValue domains = emit_stack(e, (int)module->domains.count), plan = given.items[given.count - 1];
  for (int d = 0; d < module->domains.count; d++) emit_store(e, given.items[d], domains, d * sizeof(dg_argument));
  end_function(e, VALUES(emit_call(e, "dg_plan_create", VALUES(emit_address(e, DESCRIPTION_SYMBOL), domains, plan),
                                   ir_type("i32"))));
}

static void emit_plan_functions(emitter *e, const description *module) {
  const char *prefix = e->machine.prefix;
  emit_create(e, module);
  emit_call(e, "dg_plan_destroy",
            begin_function(e, format("%s_destroy", prefix), TYPES(pointer_type()), VOID, EXPORTED), VOID);
  end_function(e, NOTHING);
  for (int s = 0; s < module->space_names.count; s++) {
    if (!module->space_names.items[s]) continue;
    const char *name = format("%s_space_%s", prefix, module->space_names.items[s]);
    const MlirValue plan = begin_function(e, name, TYPES(pointer_type()), pointer_type(), EXPORTED).items[0];
    end_function(e, VALUES(emit_call(e, "dg_plan_space", VALUES(plan, emit_integer(e, s)), pointer_type())));
  }
}

static bool run(MlirOperation module) {
  const op_list kernels = module_kernels(module);
  EACH (kernel, kernels)
    if (!is_ready(*kernel)) return false;

  // The new functions go in a module of their own, where no name of the user's can clash with them.
  const MlirModule lowered = mlirModuleCreateEmpty(mlirOperationGetLocation(module));
  emitter e = create_emitter(mlirModuleGetOperation(lowered), target_of(module));
  description described = describe_module(module);
  emit_plan_functions(&e, &described);
  EACH (kernel, kernels) emit_kernel(&e, &described, *kernel);
  const text bytes = finish_description(&described, &e.machine);
  define_bytes(&e, DESCRIPTION_SYMBOL, bytes.bytes, bytes.length);

  mlirRegionTakeBody(mlirOperationGetRegion(module, 0), mlirOperationGetRegion(e.module, 0));
  mlirModuleDestroy(lowered);
  return true;
}

const pass to_openmp_pass = {"dg-to-openmp", "Lower to threads and vectors", .run_on_module = run};
