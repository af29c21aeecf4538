dg_field *u, *per_element, *f, *em;
dg_output outputs[3];
double time;
