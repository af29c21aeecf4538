target_sources(dg PRIVATE
  alike.c arrays.c box.c connect.c cracks.c draft.c jacobian.c layout.c locate.c mesh.c node_order.c orient.c periodic.c
  point_tree.c tags.c weld.c
  gmsh/complete.c gmsh/convert.c gmsh/copies.c gmsh/entities.c gmsh/read.c gmsh/records.c gmsh/scanner.c
  gmsh/version2.c gmsh/version4.c)
