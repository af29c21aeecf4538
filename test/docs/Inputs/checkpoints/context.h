extern dg_field *u;
extern double time, forces[3];
