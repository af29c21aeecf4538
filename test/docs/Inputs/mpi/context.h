typedef struct flow_plan flow_plan;
dg_status flow_create(const dg_mesh *mesh, flow_plan **plan);
dg_status flow_rhs(flow_plan *plan, const dg_field *u, dg_field *du);

extern int argc, provided;
extern char **argv;
extern dg_mesh *mesh;
extern flow_plan *plan;
extern dg_field *u, *du;
