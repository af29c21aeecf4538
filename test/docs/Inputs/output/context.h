dg_field *u, *per_element;
dg_output outputs[3];
double time;
