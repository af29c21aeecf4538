// Marks the taps of each dg.recurrence whose value an earlier turn has already put or read. Those stay in registers
// from turn to turn, so that each level is loaded at most once and no turn waits for its own store.
#include "analysis/levels.h"
#include "analysis/pressure.h"
#include "editing.h"
#include "passes.h"

// What is written comes first, since the next turn waits for it.
static void carry(MlirOperation op) {
  const target machine = target_of(op);
  if (goes_level_by_level(op)) return;
  int room = room_for_values(&machine) * 3 / 4;
  recurrence loop = read_recurrence(&(formula){0}, op);
  for (int wants_puts = 1; wants_puts >= 0; wants_puts--)
    EACH (reader, loop.taps) {
      const tap_source source = carrier_of(&loop, reader);
      if (!source.distance || (source.written != NULL) != wants_puts) continue;
      reader->is_carried = source.distance <= room;
      room -= reader->is_carried ? source.distance : 0;
    }
  rebuild_recurrence(op, &loop);
}

const pass carry_levels_pass = {"dg-carry-levels", "Keep in registers what one level passes to the next",
                                .needs = MATHEMATICAL, .on = OP_RECURRENCE, .rewrite = carry};
