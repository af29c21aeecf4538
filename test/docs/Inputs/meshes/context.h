dg_mesh *mesh;
