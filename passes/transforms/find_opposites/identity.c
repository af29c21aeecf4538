// What algebra alone shows about the two sides of a flux.
#include "transforms/find_opposites/opposites.h"

static term_list terms_of(const two_sides *flux) {
  return terms_in_order(all_terms(LIST_OF(output_list, term_list, flux->here, flux->there)));
}

bool cancel_identically(const two_sides *flux) {
  const residue *values = residues_of(terms_of(flux), NULL);
  for (int c = 0; c < flux->here.count; c++)
    if (values[flux->here.items[c]->id] != opposite_residue(values[flux->there.items[c]->id])) return false;
  return true;
}

table find_symmetric_terms(const two_sides *flux) {
  residue *others = NEW(residue, flux->variable_count);
  for (int v = 0; v < flux->variable_count; v++) {
    others[v] = arbitrary_residue(flux->partners.items[v]);
    if (v < flux->dim) others[v] = opposite_residue(others[v]);
  }
  const term_list order = terms_of(flux);
  const residue *own = residues_of(order, NULL), *swapped = residues_of(order, others);
  table symmetric = {0};
  EACH (each, order) {
    const int id = (*each)->id;
    if (own[id] == swapped[id] || own[id] == opposite_residue(swapped[id]))
      *TABLE_SLOT(&symmetric, *each) = (void *)*each;
  }
  return symmetric;
}
