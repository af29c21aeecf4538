#include "matrices/in_place.h"

#include "matrices/lines.h"

static bool has_one_line(const line_pass *pass) { return pass->outer * pass->inner == 1; }

static port_list point_by_point(port_list ports) {
  port_list points = {0};
  EACH (port, ports)
    for (int j = 0; j < port->length; j++) PUSH(points, (line_port){port->buffer, port->first + j, 1});
  return points;
}

static int passes_that_read(const contraction *plan, int input) {
  int count = 0;
  EACH (pass, plan->passes) {
    bool reads = false;
    EACH (port, pass->sources) reads |= port->buffer == input;
    count += reads;
  }
  return count;
}

// The row of `fold` that a point of the work space holds, or -1.
static int row_at(const line_pass *fold, line_port point) {
  const int row = point.first - fold->targets.items[0].first;
  return point.buffer == IN_WORK && row >= 0 && row < fold->matrix.rows ? row : -1;
}

static bool reads_from(const line_pass *pass, const line_pass *fold) {
  return pass->sources.count && row_at(fold, pass->sources.items[0]) >= 0;
}

// A loop over a table needs its inputs in a row.
static bool can_scatter(const contraction *plan, const line_pass *fold) {
  if (!fold->stages.count || !has_one_line(fold) || fold->targets.items[0].buffer != IN_WORK) return false;
  EACH (pass, plan->passes)
    if (reads_from(pass, fold) && !(has_one_line(pass) && is_unrolled(pass))) return false;
  return true;
}

static bool frees_input(const contraction *plan, line_port source, const bool *is_spent) {
  return source.buffer >= 0 && is_spent[source.buffer] && passes_that_read(plan, source.buffer) == 1;
}

static bool frees_some_input(const contraction *plan, const line_pass *pass, const bool *is_spent) {
  EACH (source, pass->sources)
    if (frees_input(plan, *source, is_spent)) return true;
  return false;
}

// Each row goes where an input was that has been loaded by then.
static port_list places_of_rows(const contraction *plan, const line_pass *fold, const bool *is_spent) {
  const port_list sources = point_by_point(fold->sources), places = point_by_point(fold->targets);
  bool *is_loaded = NEW(bool, sources.count);
  port_list vacant = {0};
  EACH (row, formula_of_line(fold).order) {
    for (int j = 0; j < sources.count; j++) {
      if (is_loaded[j] || dg_row(fold->matrix, *row)[j] == 0) continue;
      is_loaded[j] = true;
      if (frees_input(plan, sources.items[j], is_spent)) PUSH(vacant, sources.items[j]);
    }
    if (vacant.count) places.items[*row] = vacant.items[--vacant.count];
  }
  return places;
}

void fold_in_place(contraction *plan, const bool *is_spent) {
  EACH (fold, plan->passes) {
    if (!frees_some_input(plan, fold, is_spent) || !can_scatter(plan, fold)) continue;
    const port_list places = places_of_rows(plan, fold, is_spent);
    EACH (pass, plan->passes) {
      if (!reads_from(pass, fold)) continue;
      pass->sources = point_by_point(pass->sources);
      EACH (point, pass->sources) *point = places.items[row_at(fold, *point)];
    }
    fold->targets = places;
  }
}
