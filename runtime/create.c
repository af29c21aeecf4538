// The one place that knows which backends there are.
#include "base/error.h"
#include "cuda/gpu.h"
#include "host/host.h"

dg_status dg_plan_create(const dg_module_info *module, const dg_device_code *code, const dg_argument *domains,
                         dg_plan **plan) {
  if (plan) *plan = NULL;
  if (module->abi_version != DG_ABI_VERSION)
    return dg_fail(
        DG_ERROR_UNSUPPORTED,
        "an object was compiled for version %d of libdg's binary interface, and this library has version %d; "
        "compile it again with the dgc that came with this library",
        module->abi_version, DG_ABI_VERSION);
  return dg_plan_create_on(module->is_cuda ? &dg_cuda_backend : &dg_host_backend, module, code, domains, plan);
}
