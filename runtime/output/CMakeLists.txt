target_sources(dg PRIVATE lagrange_cell.c pieces.c resample.c series.c vtu.c whole_file.c xml.c)
