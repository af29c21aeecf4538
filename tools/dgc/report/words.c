#include "report/report.h"

static const char *counted(int64_t count, const char *noun) {
  return format("%lld %s%s", (long long)count, noun, count == 1 ? "" : "s");
}

static const char *step_in_words(MlirOperation step) {
  const char *results = join_words(names_of(ir_results(step)));
  const site where = site_of(ir_result(step, 0));
  if (kind_of(step) == OP_REDUCE) return format("%s: reduction of %s", results, describe_value(ir_operand(step, 0)));
  if (kind_of(step) == OP_APPLY) return format("%s: matrices on %s", results, join_words(names_of(ir_operands(step))));
  return format("%s: pointwise on %s%s", results, site_spelling(where), map_is_owned(step) ? ", once per face" : "");
}

static void print_list(text *out, const char *label, value_list values) {
  if (values.count) text_print(out, "%s %s\n", label, join_words(names_of(values)));
}

static void print_chain(text *out, MlirOperation kernel, MlirOperation chain, int number, const target *machine) {
  const char *reason = reason_for_chain(kernel, chain);
  text_print(out, "    chain %d%s%s\n", number, reason ? ", apart because " : "", reason ? reason : "");
  EACH_OP (op, ir_body(chain))
    if (is_step(op)) text_print(out, "      %s (%s)\n", step_in_words(op), describe_place(op));
  const int64_t bytes = scratch_reals(chain) * packs_per_block(chain, machine) * vector_bytes(machine);
  print_list(out,
             machine->gpu ? "      in shared memory:" : format("      in %.1f KiB of scratch:", (double)bytes / 1024),
             values_kept_in(chain, STORAGE_SCRATCH));
  print_list(out, "      in registers:", values_kept_in(chain, STORAGE_REGISTER));
  print_list(out, "      in the pool, for later chains:", values_kept_in(chain, STORAGE_POOL));
}

static void print_launches(text *out, MlirOperation chain, compiled_launches launches) {
  EACH (each, launches)
    if (is_launch_of(each, chain))
      text_print(
          out,
          "      launch for %s: %d threads, %d registers, %lld bytes spilled, %lld bytes shared, %.0f%% occupancy\n",
          each->lowered.shape == DG_POINT ? "the set" : dg_shapes[each->lowered.shape].name, each->lowered.threads,
          each->registers, (long long)each->spill_bytes, (long long)each->shared_bytes, 100 * each->occupancy);
  const string_list lines = launches.count ? lines_live_at_peak(chain) : (string_list){0};
  if (lines.count) text_print(out, "      live at the peak: values from %s\n", join_words(lines));
}

static void print_kernel(text *out, MlirOperation kernel, const target *machine, compiled_launches launches) {
  const kernel_summary summary = summarise_kernel(kernel);
  const tally total = summary.total;
  text_print(out, "kernel %s: %s, %s and %s of whole fields; %s and %s per item\n", symbol_name(kernel),
             counted(total.sweeps, "sweep"), counted(total.reads, "read"), counted(total.writes, "write"),
             counted(total.bytes_per_item, "byte"), counted(total.flops_per_item, "flop"));
  int chains = 0;
  EACH (sweep, summary.sweeps) {
    const MlirOperation first = sweep->chains.items[0];
    text_print(out, "  sweep %d over %s, in blocks of %s\n", (int)(sweep - summary.sweeps.items) + 1,
               chain_domain(first), counted((int64_t)packs_per_block(first, machine) * machine->lanes, "item"));
    print_list(out, "    reads", sweep->reads);
    print_list(out, "    writes", sweep->writes);
    EACH (chain, sweep->chains) print_chain(out, kernel, *chain, ++chains, machine);
    print_launches(out, first, launches);
  }
  const hint_list hints = kernel_hints(kernel);
  const string_list notes = kernel_notes(kernel);
  EACH (wish, hints)
    if (wish->met) text_print(out, "  as the schedule asks: %s\n", hint_spelling(wish));
  EACH (note, notes) text_print(out, "  note: %s\n", *note);
}

text report_in_words(MlirOperation module, compiled_launches launches) {
  const target machine = target_of(module);
  const op_list kernels = module_kernels(module);
  text out = {0};
  text_print(&out, "%s: %s, %s\n", machine.prefix, real_name(&machine),
             machine.gpu ? machine.gpu->name : format("%d items to a vector", machine.lanes));
  EACH (kernel, kernels) {
    text_print(&out, "\n");
    print_kernel(&out, *kernel, &machine, launches);
  }
  return out;
}
