// One run of a loop's body that stands for several turns.
#pragma once

#include "levels/levels.h"
#include "recurrence.h"

typedef enum {
  SYMBOL_TABLE,  // a constant for each turn
  SYMBOL_INPUT,  // a level of a stored field
  SYMBOL_STATE,  // what a variable, or a level of one, holds as the turn begins
  SYMBOL_COLUMN, // all the levels of a variable, after so many `writes` to it in this turn
  SYMBOL_GUARD,  // 1 in the turns in which `entry` is a structural zero beside `factor`; without an entry, in none
} symbol_kind;

// What a term_variable stands for.
typedef struct {
  symbol_kind kind;
  int component;
  level_path at;
  int64_t writes;
  union {
    const double *values;
    MlirValue field;
    variable *of;
    const term *entry;
  };
  union {
    const term *before;      // what the variable held before the loop, if that may still stand
    const term *const *rows; // the terms of an input that is a tensor of reals
    const term *factor;
  };
} symbol;

typedef struct history history;

// What a turn may change: one level of a variable on levels, or the whole of any other variable from outside the loop.
typedef struct {
  variable *of;
  level_path at;
  tensor first, last; // as the turn begins and ends; conditions are 0 or 1
  bool follows_loop;  // of a whole variable, as the turn ends
} cell;

bool changes(const cell *own, int component);
bool is_changed(const cell *own); // in any component

typedef struct {
  variable own;
  cell made;
} level_cell;

typedef struct trial {
  evaluator outside;
  MlirLocation at;
  int turns;         // only ever lowered
  place columns;     // of the levels that it touches
  bool follows_turn; // some level does
  bool needs_single_turn;

  LIST(symbol) symbols;
  table known_symbols, values_by_turn;
  LIST(history *) histories;
  table history_of, is_examined;
  LIST(level_cell *) levels;
  table known_levels, writes;
  LIST(version) saved; // the other variables that it has written, as they were
  table is_saved;
  LIST(cell) cells; // once the body has run: those that it has written
} trial;

evaluator begin_trial(trial *self, const evaluator *outside, MlirLocation at, int turns);
void save_variable(trial *self, variable *of);

// The level that an index picks in each turn. Cuts the trial short where those stop going evenly, or leave the column.
level_path path_of(trial *self, place at, operand index);
variable *variable_at_level(trial *self, variable *of, level_path at, MlirLocation where);

const term *symbol_term(trial *self, symbol wanted);
const symbol *symbol_of(const trial *self, const term *t); // or NULL

// [turn], or NULL if a term depends on anything but the turn.
const double *values_by_turn(trial *self, const term *root);
const double *scalar_by_turn(trial *self, tensor value); // NULL for a constant too

// Once the body has run, and has written these: finds what is a constant in which turns. Then the second gives [turn]
// for a term that is one in every turn, or else NULL.
void follow_turns(trial *self, term_list written);
const double *constants_by_turn(const trial *self, const term *t);
bool guard_holds(const trial *self, const term *guard, int turn);

// A copy in which conditions are 0 or 1, as a recurrence carries them. Unwritten entries stay so.
tensor as_numbers(workspace *work, tensor value);

// Gives up on these turns, so that the first can be tried by itself.
_Noreturn void retry_single_turn(trial *self);

// [level]: those of a variable's entry that are yet to be written. NULL if there are none.
const bool *gaps_of(const kernel_state *kernel, const variable *of, const term *entry);
bool *copy_of_gaps(const trial *self, const variable *of, int component); // as the loop begins

// Clears the gaps that one turn writes.
void fill_gaps(const trial *self, const variable *of, int component, int turn, bool *gaps);

// Gives a variable's value after the loop the gaps that no turn has filled.
void pass_on_gaps(const trial *run, const variable *of, tensor after);

// What a term is, if it is an entry of one level of a stored field; otherwise NULL.
const level_tap *find_extraction(const kernel_state *kernel, const term *entry);

// Once the body has run. It may lower `turns`, or fail.
void settle_levels(trial *self);
