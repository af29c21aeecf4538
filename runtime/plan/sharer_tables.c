#include "plan/sharer_tables.h"

#include "plan/halo.h"
#include "plan/layout/sharing.h"
#include "plan/whereabouts.h"

typedef struct {
  dg_plan *plan;
  dg_whereabouts where;
  const dg_domain *domain;
  const dg_sharing *sharing;
  int share_bytes, stride_bytes; // of an entry, or 0 if the kernel reads none
  dg_halo *halo;
  int64_t *first_points; // [rank]: in the halo
} builder;

static dg_halo_source source_of(const builder *self, dg_sharer sharer) {
  const dg_domain *domain = self->domain;
  if (sharer.rank != self->sharing->rank)
    return (dg_halo_source){self->halo->incoming + dg_offset_in_halo(self->plan, self->halo,
                                                                     self->first_points[sharer.rank] + sharer.element),
                            (int64_t)self->halo->width * domain->real_bytes};
  const dg_shape shape = domain->mesh->elements[sharer.element].shape;
  const dg_strides strides = dg_strides_in(self->where.space, self->where.info->components, shape);
  const int64_t position = domain->positions[sharer.element];
  return (dg_halo_source){dg_address_of_pack(&self->where, shape, position / domain->lanes, 0) +
                              (sharer.point * strides.point + position % domain->lanes) * domain->real_bytes,
                          strides.component * domain->real_bytes};
}

// In a halo, each rank's points go level by level.
static int64_t level_in_halo(const builder *self, int rank) {
  const dg_trade *trade = &self->sharing->trades[rank];
  return dg_ceil_div(DG_MAX(trade->sent.count, trade->received), self->halo->width) * self->halo->width;
}

static int64_t bytes_to_next_level(const builder *self, dg_sharer sharer) {
  if (sharer.rank != self->sharing->rank)
    return dg_offset_in_halo(self->plan, self->halo, level_in_halo(self, sharer.rank));
  const dg_shape shape = self->domain->mesh->elements[sharer.element].shape;
  return dg_strides_in(self->where.space, self->where.info->components, shape).point *
         dg_points_on_level(self->where.space, shape) * self->domain->real_bytes;
}

// The halo ------------------------------------------------------------------------------------------------------------

// A message is as long as its answer, so the shorter of the two is padded.
static void connect_peers(builder *self) {
  dg_halo *halo = self->halo;
  DG_LIST(dg_message) messages = {0};
  self->first_points = DG_NEW(&self->plan->scratch, int64_t, halo->ranks->count);
  for (int rank = 0; rank < halo->ranks->count; rank++) {
    const dg_trade *trade = &self->sharing->trades[rank];
    if (!trade->received) continue;
    self->first_points[rank] = halo->points;
    halo->points += level_in_halo(self, rank) * self->where.space->height;
    const size_t end = dg_offset_in_halo(self->plan, halo, halo->points);
    DG_PUSH(&self->plan->scratch, messages, {rank, rank, halo->bytes, end - halo->bytes});
    halo->bytes = end;
  }
  dg_connect_halo(self->plan, halo, messages.items, (int)messages.count);
}

static void open_halo(builder *self, const dg_kernel *kernel, int temporary) {
  dg_plan *plan = self->plan;
  dg_halo *halo = self->halo =
      dg_add_halo(plan, kernel, temporary, plan->backend->layout.halo_width(plan, self->where.space));
  halo->reads_beyond_cuts = true;
  connect_peers(self);
  const dg_table table = dg_plan_table(plan, halo->points * sizeof(dg_halo_source));
  for (int rank = 0; rank < halo->ranks->count; rank++) {
    const dg_trade *trade = &self->sharing->trades[rank];
    dg_halo_source *sources = (dg_halo_source *)table.draft + self->first_points[rank];
    const int64_t count = level_in_halo(self, rank);
    for (int64_t i = 0; i < count * self->where.space->height; i++) {
      const dg_sharer sent = trade->sent.items[DG_MIN(i % count, trade->sent.count - 1)];
      sources[i] = source_of(self, sent);
      sources[i].values += i / count * bytes_to_next_level(self, sent);
    }
  }
  halo->sources = dg_publish(table);
}

// The tables ----------------------------------------------------------------------------------------------------------

static int entries_at(const builder *self, dg_shape shape, int64_t pack, int point) {
  int most = 0;
  for (int lane = 0; lane < self->domain->lanes; lane++) {
    const dg_sharers *sharers =
        dg_sharers_of(self->where.space, dg_element_in_lane(self->domain, shape, pack, lane), point);
    if (sharers) most = DG_MAX(most, sharers->count);
  }
  return most;
}

// In bytes from the start of a pack's arrays.
typedef struct {
  int64_t levels, shares, strides, starts, end;
} arrangement;

static arrangement arrange(const builder *self, dg_shape shape, int64_t pack) {
  const int points = dg_points_on_level(self->where.space, shape);
  int64_t entries = 1;
  for (int point = 0; point < points; point++) entries += entries_at(self, shape, pack, point);
  const int64_t vector = (int64_t)self->domain->lanes * sizeof(void *);
  arrangement made = {entries * vector, entries * vector * (self->where.space->info->height ? 2 : 1)};
  made.strides = made.shares + entries * self->share_bytes;
  made.starts = made.strides + entries * self->stride_bytes;
  made.end = dg_ceil_div(made.starts + (points + 1) * (int64_t)sizeof(int32_t), vector) * vector;
  return made;
}

static void fill_pack(const builder *self, dg_shape shape, int64_t pack, arrangement at, char *arrays) {
  const int lanes = self->domain->lanes;
  int32_t *starts = (int32_t *)(arrays + at.starts);
  for (int point = 0; point < dg_points_on_level(self->where.space, shape); point++) {
    starts[point + 1] = starts[point] + entries_at(self, shape, pack, point);
    for (int lane = 0; lane < lanes; lane++) {
      const int64_t element = dg_element_in_lane(self->domain, shape, pack, lane);
      const dg_sharers *sharers = dg_sharers_of(self->where.space, element, point);
      for (int k = 0, entry = starts[point]; entry < starts[point + 1]; k++, entry++) {
        const dg_sharer sharer =
            sharers && k < sharers->count ? sharers->items[k] : (dg_sharer){element, point, self->sharing->rank};
        const dg_halo_source source = source_of(self, sharer);
        ((const void **)arrays)[entry * lanes + lane] = source.values;
        if (at.shares > at.levels)
          ((int64_t *)(arrays + at.levels))[entry * lanes + lane] = bytes_to_next_level(self, sharer);
        if (self->share_bytes)
          dg_put_real(arrays + at.shares, self->domain->real_bytes, entry * lanes + lane, sharer.share);
        if (self->stride_bytes) ((int32_t *)(arrays + at.strides))[entry] = (int32_t)source.stride;
      }
    }
  }
}

static dg_pack_sharers *make_table(const builder *self, dg_shape shape) {
  const int64_t packs = self->domain->batches[shape].packs;
  int64_t bytes = 0;
  for (int64_t pack = 0; pack < packs; pack++) bytes += arrange(self, shape, pack).end;
  const dg_table table = dg_plan_table(self->plan, packs * sizeof(dg_pack_sharers)),
                 arrays = dg_plan_table(self->plan, bytes);
  for (int64_t pack = 0, start = 0; pack < packs; pack++) {
    const arrangement at = arrange(self, shape, pack);
    const char *address = (char *)arrays.address + start;
    fill_pack(self, shape, pack, at, (char *)arrays.draft + start);
    ((dg_pack_sharers *)table.draft)[pack] = (dg_pack_sharers){(const void *)address,
                                                               (const void *)(address + at.levels),
                                                               address + at.shares,
                                                               (const void *)(address + at.strides),
                                                               (const void *)(address + at.starts),
                                                               at.end};
    start += at.end;
  }
  dg_publish(arrays);
  return dg_publish(table);
}

void dg_bind_sharers(dg_plan *plan, const dg_kernel *kernel, const dg_slot_info *slot, void **pointers) {
  const dg_whereabouts where = dg_locate_temporary(plan, kernel, slot->index);
  const dg_domain *domain = where.space->domain;
  const unsigned compiled_for =
      DG_ITEMS(dg_domain_info, plan->module, plan->module->domains)[where.space->info->domain].shapes;
  builder self = {plan,
                  where,
                  domain,
                  where.space->sharing,
                  slot->detail == DG_SUM ? domain->lanes * domain->real_bytes : 0,
                  plan->module->is_cuda && (__builtin_popcount(compiled_for) > 1 || where.space->info->height)
                      ? sizeof(int32_t)
                      : 0};
  if (domain->cut_count) open_halo(&self, kernel, slot->index);
  DG_EACH_SHAPE (shape, domain->shapes) pointers[shape] = make_table(&self, shape);
}
