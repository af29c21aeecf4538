// Links a kernel with the functions it calls. Recursion is refused, so each function has registers and local memory of
// its own and there is no stack.
#include "decode/link.h"

#include <string.h>

#include "decode/decoder.h"
#include "support/failure.h"

static int64_t round_up(int64_t bytes, int64_t alignment) { return dg_ceil_div(bytes, alignment) * alignment; }

static uint64_t add_variable(decoder *d, const symbol *s, int64_t offset) {
  program *p = &d->program;
  if (p->variables.count == MAX_VARIABLES) reject_ptx(s->line, "%s has too many variables", p->source->name);
  const uint64_t address = ((p->variables.count + 1) << VARIABLE_SHIFT) + offset;
  DG_PUSH(d->arena, p->variables, (variable){s->name, s->space, address, s->bytes, s->is_extern});
  return address;
}

// All .extern .shared arrays are one. Its true offset, after the static variables, would only rotate the banks.
static uint64_t place_dynamic(decoder *d, const symbol *s) {
  for (int i = 0; i < d->program.variables.count; i++)
    if (d->program.variables.items[i].is_dynamic) return d->program.variables.items[i].address;
  return add_variable(d, s, 0);
}

static uint64_t place_static(decoder *d, const symbol *s) {
  int64_t *used = &d->program.space_bytes[s->space];
  const int64_t offset = round_up(*used, s->alignment);
  *used = offset + s->bytes;
  return add_variable(d, s, offset);
}

uint64_t variable_address(decoder *d, symbol *s) {
  if (s->formal) s = s->formal;
  if (s->space > SPACE_CONST && s->placed_for != d->program.source) {
    s->placed_for = d->program.source;
    s->address = s->is_extern && s->space == SPACE_SHARED ? place_dynamic(d, s) : place_static(d, s);
  }
  return s->address;
}

// Arguments are stored just before a call and results loaded just after it ("Function Declarations and Definitions"),
// so the caller can use the callee's own parameters, and nothing is copied.
static void bind(const statement *call, operand_list actuals, symbol_list formals) {
  if (actuals.count != formals.count) reject_ptx(call->line, "the call does not match the function's parameters");
  for (int i = 0; i < actuals.count; i++) {
    symbol *actual = actuals.items[i].symbol;
    if (!actual || actual->space != SPACE_LOCAL || actual->bytes != formals.items[i]->bytes)
      reject_ptx(call->line, "%s needs a .param variable of its own size", formals.items[i]->name);
    actual->formal = formals.items[i];
  }
}

static void decode_function(decoder *d, function *f) {
  d->function = f;
  d->first_register = d->register_count;
  d->register_count += f->register_count;
  f->return_row = d->register_count++;
  f->entry = d->program.code.count;

  int *starts = DG_NEW(d->arena, int, f->body.count + 1);
  starts[0] = f->entry;
  const statement last = {.line = f->line, .opcode = "ret"};
  for (int i = 0; i < f->body.count; i++) {
    decode_statement(d, &f->body.items[i]);
    starts[i + 1] = d->program.code.count;
  }
  decode_statement(d, &last);
  d->statement = NULL;

  instruction *code = d->program.code.items;
  code[f->entry].is_join = true;
  for (int pc = f->entry; pc < d->program.code.count; pc++) {
    if (code[pc].action == DO_CALL) code[pc + 1].is_join = true;
    if (code[pc].action != DO_BRANCH) continue;
    code[pc].target = starts[code[pc].target];
    code[code[pc].target].is_join = true;
  }
}

static bool is_call(const statement *s) { return !strcmp(s->opcode, "call") || !strncmp(s->opcode, "call.", 5); }

// Callees come before their callers.
static void link_function(decoder *d, function *f) {
  f->linked_for = d->program.source;
  f->entry = -1;
  for (int i = 0; i < f->body.count; i++) {
    const statement *s = &f->body.items[i];
    if (!is_call(s)) continue;
    const call_site site = parse_call(s);
    if (site.callee->linked_for != d->program.source) link_function(d, site.callee);
    if (site.callee->entry < 0) reject_ptx(s->line, "recursion is not supported");
    bind(s, site.results, site.callee->results);
    bind(s, site.arguments, site.callee->parameters);
  }
  decode_function(d, f);
}

static const row *broadcast_constants(const decoder *d) {
  row *rows = allocate_rows(d->arena, d->constants.count);
  for (int i = 0; i < d->constants.count; i++)
    for (int lane = 0; lane < WARP_SIZE; lane++) rows[i][lane] = d->constants.items[i];
  return rows;
}

program link_kernel(dg_arena *arena, function *kernel) {
  decoder d = {arena, {kernel}, ROW_FIRST_FREE};
  for (int i = 0; i < operation_count; i++) table_set(arena, &d.operations, operations[i].name, (void *)&operations[i]);
  for (int i = 0; i < kernel->parameters.count; i++) variable_address(&d, kernel->parameters.items[i]);
  link_function(&d, kernel);
  d.program.entry = kernel->entry;
  d.program.constants = broadcast_constants(&d);
  assign_rows(arena, &d.program, d.register_count);
  assign_ranks(arena, &d.program);
  return d.program;
}
