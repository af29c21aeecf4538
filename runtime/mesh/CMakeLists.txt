target_sources(dg PRIVATE
  alike.c arrays.c box.c connect.c draft.c layout.c mesh.c node_order.c orient.c periodic.c tags.c weld.c
  gmsh/complete.c gmsh/convert.c gmsh/read.c gmsh/records.c gmsh/scanner.c gmsh/version2.c gmsh/version4.c)
