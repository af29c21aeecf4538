// The keys are part of the interface: add to them, but never rename or remove one.
#include "analysis/footprint.h"
#include "report/report.h"

static const char *quoted(const char *string) {
  text out = {0};
  for (const unsigned char *at = (const unsigned char *)string; *at; at++)
    text_print(&out, *at < ' ' ? "\\u%04x" : *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
  return format("\"%s\"", text_string(&out));
}

static const char *joined(string_list items, const char *lead, const char *separator) {
  text out = {0};
  EACH (item, items) text_print(&out, "%s%s", item == items.items ? lead : separator, *item);
  return format("[%s]", text_string(&out));
}

static const char *string_array(string_list strings) {
  string_list items = {0};
  EACH (string, strings) PUSH(items, quoted(*string));
  return joined(items, "", ", ");
}

static const char *object_array(string_list objects, int depth) {
  return joined(objects, format("\n%*s", 2 * depth, ""), format(",\n%*s", 2 * depth, ""));
}

static const char *chain_object(MlirOperation kernel, MlirOperation chain) {
  const char *reason = reason_for_chain(kernel, chain);
  return format("{\"scratch\": %s, \"pool\": %s, \"reason\": %s}",
                string_array(names_of(values_kept_in(chain, STORAGE_SCRATCH))),
                string_array(names_of(values_kept_in(chain, STORAGE_POOL))), reason ? quoted(reason) : "null");
}

static const char *sweep_object(MlirOperation kernel, const sweep_summary *sweep, const target *machine) {
  string_list chains = {0};
  EACH (chain, sweep->chains) PUSH(chains, chain_object(kernel, *chain));
  const MlirOperation first = sweep->chains.items[0];
  return format("{\"over\": %s, \"block\": %d, \"reads\": %s, \"writes\": %s, \"chains\": %s}",
                quoted(chain_domain(first)), packs_per_block(first, machine) * machine->lanes,
                string_array(names_of(sweep->reads)), string_array(names_of(sweep->writes)), object_array(chains, 3));
}

static const char *launches_member(MlirOperation kernel, compiled_launches launches) {
  string_list objects = {0};
  EACH (chain, chains_of(kernel))
    EACH (each, launches)
      if (is_launch_of(each, *chain))
        PUSH(objects,
             format("{\"name\": %s, \"threads\": %d, \"shared_bytes\": %lld, \"registers\": %d, \"spill_bytes\": %lld, "
                    "\"occupancy\": %.4f, \"live_at_peak\": %s}",
                    quoted(each->lowered.function), each->lowered.threads, (long long)each->shared_bytes,
                    each->registers, (long long)each->spill_bytes, each->occupancy,
                    string_array(lines_live_at_peak(*chain))));
  return format(",\n   \"launches\": %s", object_array(objects, 2));
}

static const char *kernel_object(MlirOperation kernel, const target *machine, compiled_launches launches) {
  const kernel_summary summary = summarise_kernel(kernel);
  const tally total = summary.total;
  const char *metrics = choice_of_metrics(kernel);
  string_list sweeps = {0}, hints = {0};
  EACH (sweep, summary.sweeps) PUSH(sweeps, sweep_object(kernel, sweep, machine));
  EACH (wish, kernel_hints(kernel))
    PUSH(hints, format("{\"hint\": %s, \"met\": %s}", quoted(hint_spelling(wish)), wish->met ? "true" : "false"));
  return format(
      "{\"name\": %s, \"sweeps\": %d, \"reads\": %d, \"writes\": %d, \"bytes_per_item\": %lld, "
      "\"flops_per_item\": %lld,\n"
      "   \"pool_bytes_per_item\": %lld, \"metrics\": %s, \"hints\": %s, \"notes\": %s,\n   \"sweep_details\": %s%s}",
      quoted(symbol_name(kernel)), total.sweeps, total.reads, total.writes, (long long)total.bytes_per_item,
      (long long)total.flops_per_item, (long long)total.pool_bytes_per_item, metrics ? quoted(metrics) : "null",
      joined(hints, "", ", "), string_array(kernel_notes(kernel)), object_array(sweeps, 2),
      machine->gpu ? launches_member(kernel, launches) : "");
}

text report_as_json(MlirOperation module, compiled_launches launches) {
  const target machine = target_of(module);
  const op_list kernels = module_kernels(module);
  string_list objects = {0};
  EACH (kernel, kernels) PUSH(objects, kernel_object(*kernel, &machine, launches));
  text out = {0};
  text_print(&out, "{\"precision\": \"%s\", \"lanes\": %d, \"kernels\": %s}\n", real_name(&machine), machine.lanes,
             object_array(objects, 1));
  return out;
}
