// LLVM's instruction selection, schedulers, constant pool and register allocator all take time that grows faster than
// a function's length. So a long block becomes calls to pieces of a bounded length. Values pass between pieces through
// slots in the first function's frame, which costs about what spilling them would.
#include "lowering/outline.h"

#include <string.h>

#include "support/text.h"

// In ops, with those that are nested.
enum { LONGEST_BLOCK = 8000, PIECE_LENGTH = 1500 };

// A thread has many more registers to lose at a cut.
static int64_t for_target(const emitter *e, int64_t length) { return is_on_device(e) ? 4 * length : length; }
static int slot_bytes(const emitter *e) { return is_on_device(e) ? 8 : 64; } // the widest value

// A function: the original, or a run of ops from one of its blocks.
typedef struct {
  int depth; // of that block
  MlirBlock body;
  MlirValue frame;
  table loaded; // value of another piece -> its copy here
} piece;

typedef struct {
  const piece *owner;
  int depth, slot;
  MlirOperation last_user; // in the value's own block; null unless another piece uses it
} home;

typedef LIST(home *) home_list;

typedef struct {
  emitter *e;
  const char *name;
  table piece_of, homes;
  home_list crossing;
  table dying_at; // op -> home_list
  op_list path;   // the op in hand, after those that enclose it
  int_list free_slots;
  int pieces, slots;
} outliner;

#define EACH_BLOCK(block, op)                                                                                          \
  for (intptr_t region_ = 0; region_ < mlirOperationGetNumRegions(op); region_++)                                      \
    for (MlirBlock block = mlirRegionGetFirstBlock(mlirOperationGetRegion(op, region_)); (block).ptr;                  \
         (block) = mlirBlockGetNextInRegion(block))

// Choosing the pieces -------------------------------------------------------------------------------------------------

// An alloca stays, since its memory would end with the piece.
static int64_t cut_into_pieces(outliner *self, MlirBlock block, const int *lengths, int depth) {
  piece *current = NULL;
  int64_t left = 0, filled = 0;
  EACH_OP (op, block) {
    const int length = *lengths++;
    const bool stays = ir_is_a(op, "llvm.alloca") || mlirOperationEqual(op, mlirBlockGetTerminator(block));
    if (stays || filled >= for_target(self->e, PIECE_LENGTH)) current = NULL, filled = 0;
    left += !current;
    if (stays) continue;
    if (!current) current = COPY((piece){depth});
    *TABLE_SLOT(&self->piece_of, op) = current;
    filled += length;
  }
  return left;
}

// Gives the length that is left. Nothing is gained by moving one long op, and threads must not share a frame.
static int64_t plan_block(outliner *self, MlirBlock block, int depth) {
  int_list lengths = {0};
  int64_t total = 0, longest = 0;
  EACH_OP (op, block) {
    int64_t length = 1;
    EACH_BLOCK (inner, op)
      if (!ir_is_a(op, "omp.parallel")) length += plan_block(self, inner, depth + 1);
    PUSH(lengths, (int)length);
    total += length;
    longest = DG_MAX(longest, length);
  }
  return total - longest > for_target(self->e, LONGEST_BLOCK) ? cut_into_pieces(self, block, lengths.items, depth)
                                                              : total;
}

static piece *piece_with(const outliner *self, MlirOperation op, piece *around) {
  piece *own = TABLE_FIND(&self->piece_of, op);
  return own ? own : around;
}

// The values that cross -----------------------------------------------------------------------------------------------

// Such a value is made again in each piece that needs it.
static bool is_literal(MlirValue value) {
  const MlirOperation op = ir_definer(value);
  return op.ptr && (ir_is_a(op, "arith.constant") || ir_is_a(op, "llvm.mlir.addressof"));
}

static void add_homes(outliner *self, value_list values, const piece *owner, int depth) {
  EACH (value, values) *TABLE_SLOT(&self->homes, *value) = COPY((home){owner, depth});
}

static void find_crossings(outliner *self, MlirBlock block, piece *around) {
  const int depth = (int)self->path.count;
  add_homes(self, ir_arguments(block), around, depth);
  EACH_OP (op, block) {
    piece *owner = piece_with(self, op, around);
    PUSH(self->path, op);
    for (int i = 0; i < mlirOperationGetNumOperands(op); i++) {
      const MlirValue operand = ir_operand(op, i);
      home *from = TABLE_FIND(&self->homes, operand);
      if (from->owner == owner || is_literal(operand)) continue;
      if (!from->last_user.ptr) PUSH(self->crossing, from);
      from->last_user = self->path.items[from->depth];
    }
    EACH_BLOCK (inner, op) find_crossings(self, inner, owner);
    self->path.count--;
    add_homes(self, ir_results(op), owner, depth);
  }
}

static void find_deaths(outliner *self) {
  EACH (each, self->crossing) {
    void **dying = TABLE_SLOT(&self->dying_at, (*each)->last_user);
    if (!*dying) *dying = NEW(home_list, 1);
    PUSH(*(home_list *)*dying, *each);
  }
}

// Moving --------------------------------------------------------------------------------------------------------------

static void store_crossing(outliner *self, value_list values, const piece *owner, builder at) {
  EACH (value, values) {
    home *own = TABLE_FIND(&self->homes, *value);
    if (!own->last_user.ptr) continue;
    own->slot = self->free_slots.count ? self->free_slots.items[--self->free_slots.count] : self->slots++;
    self->e->at = at;
    emit_store(self->e, *value, owner->frame, (int64_t)own->slot * slot_bytes(self->e));
  }
}

// A piece loads a value once, outside as many of its own loops as it can.
static MlirValue value_in(outliner *self, piece *user, MlirValue value) {
  const home *from = TABLE_FIND(&self->homes, value);
  if (from->owner == user) return value;
  void **copy = TABLE_SLOT(&user->loaded, value);
  if (*copy) return (MlirValue){*copy};
  emitter *e = self->e;
  e->at = ir_before(self->path.items[DG_MAX(from->depth, user->depth)]);
  const MlirValue loaded =
      is_literal(value) ? ir_result(ir_clone(&e->at, ir_definer(value)), 0)
                        : emit_load(e, mlirValueGetType(value), user->frame, (int64_t)from->slot * slot_bytes(e));
  *copy = (void *)loaded.ptr;
  return loaded;
}

static void begin_piece(outliner *self, piece *fresh, const piece *caller, MlirOperation first) {
  emitter *e = self->e;
  const char *name = format("%s%cpart%d", self->name, is_on_device(e) ? '_' : '.', ++self->pieces);
  e->at = ir_before(first);
  fresh->frame = begin_function(e, name, TYPES(pointer_type()), VOID, INTERNAL).items[0];
  fresh->body = e->at.block;
  ir_set(mlirBlockGetParentOperation(fresh->body), "no_inline", ir_flag(is_on_device(e)));
  end_function(e, NOTHING);
  e->at = ir_before(first);
  emit_call(e, name, VALUES(caller->frame), VOID);
}

static void move_ops(outliner *self, MlirBlock block, op_list ops, piece *around) {
  if (ops.count) store_crossing(self, ir_arguments(block), around, ir_before(ops.items[0]));
  EACH (each, ops) {
    const MlirOperation op = *each;
    piece *owner = piece_with(self, op, around);
    if (!owner->body.ptr) begin_piece(self, owner, around, op);
    if (owner != around) ir_move(&(builder){owner->body, mlirBlockGetTerminator(owner->body)}, op);
    PUSH(self->path, op);
    for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
      mlirOperationSetOperand(op, i, value_in(self, owner, ir_operand(op, i)));
    EACH_BLOCK (inner, op) move_ops(self, inner, ir_ops(inner), owner);
    self->path.count--;
    const home_list *dying = TABLE_FIND(&self->dying_at, op);
    for (int i = 0; dying && i < dying->count; i++) PUSH(self->free_slots, dying->items[i]->slot);
    const builder after = {mlirOperationGetBlock(op), mlirOperationGetNextInBlock(op), mlirOperationGetLocation(op)};
    store_crossing(self, ir_results(op), owner, after);
  }
}

void outline_function(emitter *e, MlirOperation function) {
  outliner self = {e, symbol_name(function)};
  piece whole = {.body = ir_body(function)};
  plan_block(&self, whole.body, 0);
  if (!self.piece_of.count) return;
  find_crossings(&self, whole.body, &whole);
  find_deaths(&self);

  const op_list ops = ir_ops(whole.body);
  e->at = ir_before(ops.items[0]);
  whole.frame = emit_stack(e, 0);
  const MlirOperation frame = ir_definer(whole.frame);
  ir_set(frame, "alignment", ir_integer(slot_bytes(e)));
  move_ops(&self, whole.body, ops, &whole);
  e->at = ir_before(frame);
  mlirOperationSetOperand(frame, 0, emit_integer(e, (int64_t)self.slots * slot_bytes(e) / (int)sizeof(int64_t)));
}

void outline_long_blocks(emitter *e) {
  EACH (op, ir_ops(ir_body(e->module)))
    if (ir_is_a(*op, "llvm.func") && ir_body(*op).ptr) outline_function(e, *op);
}
