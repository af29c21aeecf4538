target_sources(dg PRIVATE lagrange_cell.c older_steps.c pieces.c replace.c resample.c series.c vtu.c whole_file.c xml.c)
